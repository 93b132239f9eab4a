// Debian's Django, unmodified, moves from SQLite to PostgreSQL under writes, and back. tests/app/site has its project.

#include "engine/platform/File.h"
#include "tests/app/End.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace redoweave;
using namespace redoweave::test;

namespace {

class Site {
public:
    explicit Site(const Rig& rig) : m_folder(rig / ".") {
        createPrivateFolder(rig / "migrations");
        replaceFile(rig / "migrations/__init__.py", "");
    }

    void start(QProcess& process, const std::string& database, const QStringList& arguments) const {
        process.setEnvironment(QProcess::systemEnvironment()
                               << "PYTHONDONTWRITEBYTECODE=1"
                               << "SITE_DATABASE=" + QString::fromStdString(database)
                               << QString("SITE_FOLDER=") + m_folder.c_str()
                               << (nextRelease ? "SITE_NEXT_RELEASE=1" : "SITE_FIRST_RELEASE=1"));
        process.start("/usr/bin/python3",
                      QStringList{(sourceFolder() / "tests/app/site/manage.py").c_str()} + arguments);
    }

    /// Returns what it has printed. A failure ends the test.
    QByteArray run(const std::string& database, const QStringList& arguments) const {
        QProcess process;
        start(process, database, arguments);
        if (!process.waitForFinished(patience) || process.exitCode() != 0) {
            qFatal("%s: %s", qPrintable(arguments.front()), process.readAllStandardError().constData());
        }
        return process.readAllStandardOutput();
    }

    [[nodiscard]] QByteArray dump(const std::string& database) const {
        return QJsonDocument::fromJson(run(database, {"dumpdata"})).toJson();
    }

    bool nextRelease = false;

private:
    std::filesystem::path m_folder;
};

} // namespace

class DjangoMoveTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void aLiveSiteMovesAndGoesBack() {
        const Rig rig;
        Site site(rig);
        const std::string old = (rig / "site.db").string();
        End server(&m_cluster, {});
        site.run(old, {"makemigrations", "notes"});
        site.run(old, {"migrate"});
        site.run(server.address(), {"migrate"});
        std::filesystem::remove(rig / "t.toml");
        const QStringList move{
            "move", old.c_str(), server.address().c_str(), "--file", (rig / "t.toml").c_str(), "--alter-source"};

        // The rows that `migrate` has left are in the way.
        const Outcome seeded = Cli(move + QStringList{"--once"}).finish();
        QVERIFY2(seeded.status == 1 && seeded.err.contains("instantiate = \"replace\""),
                 qPrintable(seeded.out + seeded.err));
        replaceFile(rig / "t.toml", readFile(rig / "t.toml") +
                                        "column_types = { notes_note = { took = 'interval from microseconds' } }\n");
        QProcess traffic;
        site.start(traffic, old, {"traffic"});
        QVERIFY2(traffic.waitForReadyRead(patience), traffic.readAllStandardError());
        Cli engine(move + QStringList{"--replace"});
        QVERIFY2(engine.says("The target is ready"), qPrintable(rig.cli("errors").out));
        const Outcome early = rig.cli("cutover", {"new_apply"});
        QVERIFY2(early.status == 1 && early.err.contains("old is still being written to"), qPrintable(early.err));

        traffic.closeWriteChannel();
        QVERIFY2(traffic.waitForFinished(patience) && traffic.exitCode() == 0, traffic.readAllStandardError());
        const int lastId = traffic.readAllStandardOutput().trimmed().split('\n').back().toInt();
        const Outcome cutOver = rig.cli("cutover", {"new_apply", "--reverse"});
        QVERIFY2(cutOver.status == 0 && !cutOver.out.contains("Compared"), qPrintable(cutOver.out + cutOver.err));
        const QByteArray moved = site.dump(old);
        QVERIFY(moved.contains("notes.note"));
        QCOMPARE(site.dump(server.address()), moved);

        QCOMPARE(site.run(server.address(), {"visit"}).trimmed().toInt(), lastId + 1);
        site.nextRelease = true;
        site.run(server.address(), {"makemigrations", "notes"});
        site.run(server.address(), {"migrate"});
        QCOMPARE(site.run(server.address(), {"visit"}).trimmed().toInt(), lastId + 2);
        server.write("DELETE FROM notes_note_tags WHERE note_id > " + std::to_string(lastId + 1) +
                     "; DELETE FROM notes_note WHERE id > " + std::to_string(lastId + 1));

        const Outcome back = rig.cli("cutover", {"old_apply"});
        QVERIFY2(back.status == 0, qPrintable(back.out + back.err));
        QCOMPARE(site.dump(old), site.dump(server.address()));
        const Outcome finished = rig.cli("finish");
        QVERIFY2(finished.status == 0, qPrintable(finished.err));
        QCOMPARE(engine.finish().status, 0);
        QVERIFY(site.run(old, {"migrate"}).contains("No migrations to apply"));
        QCOMPARE(site.run(old, {"visit"}).trimmed().toInt(), lastId + 3);
        QCOMPARE(queryRows(old, "SELECT name FROM sqlite_schema WHERE name LIKE '%redoweave%'"), QStringList());
        QCOMPARE(server.read("SELECT relname::text FROM pg_class WHERE relname LIKE '%redoweave%' UNION ALL SELECT "
                             "pubname FROM pg_publication "
                             "UNION ALL SELECT slot_name FROM pg_replication_slots UNION ALL SELECT proname FROM "
                             "pg_proc WHERE proname LIKE '%redoweave%'"),
                 "");
    }
};

REDOWEAVE_SUITE(DjangoMoveTest)
#include "DjangoMoveTest.moc"
