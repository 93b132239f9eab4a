#include "engine/platform/File.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QFile>

using namespace redoweave::test;

/// Follows a repository of the version control system fossil, which is a SQLite database.
class FossilTest : public QObject {
    Q_OBJECT

    static QString fossil(const std::filesystem::path& folder, const QStringList& arguments) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("FOSSIL_HOME", folder.c_str());
        environment.insert("FOSSIL_USER", "tester");
        QProcess program;
        program.setProcessEnvironment(environment);
        program.setWorkingDirectory((folder / "work").c_str());
        program.start("fossil", arguments);
        if (!program.waitForFinished(60'000) || program.exitCode() != 0) {
            throw std::runtime_error("fossil " + arguments.join(' ').toStdString() + ": " +
                                     program.readAllStandardError().toStdString());
        }
        return program.readAllStandardOutput();
    }

private slots:
    void aRepositoryIsFollowedAtItsOrdinaryWork() {
        const Rig rig;
        const std::filesystem::path folder = rig / ".";
        std::filesystem::create_directory(rig / "work");
        std::filesystem::remove(rig / "a.db");
        const QString topology = QString::fromStdString(redoweave::readFile(rig / "t.toml"));
        redoweave::replaceFile(
            rig / "t.toml", QString(topology).replace("switch_to_wal = true", "switch_to_wal = false").toStdString());
        const QString repository = (rig / "a.db").c_str();
        fossil(folder, {"init", repository});
        const Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        fossil(folder, {"open", repository});
        const auto commit = [&](int number) {
            QFile file((rig / "work" / (std::to_string(number % 3) + ".txt")).c_str());
            QVERIFY(file.open(QIODevice::Append));
            file.write(QByteArray::number(number).repeated(3000) + "\n");
            file.close();
            fossil(folder, {"addremove"});
            fossil(folder, {"commit", "--no-warnings", "-m", QString("Change %1").arg(number)});
        };
        int commits = 0;
        for (const QStringList& work : {QStringList{"tag", "add", "first", "trunk"},
                                        {"ticket", "add", "title", "It is slow"},
                                        {"rebuild"},
                                        {"rebuild", "--pagesize", "16384"},
                                        {"rebuild", "--wal"},
                                        {"branch", "new", "next", "trunk"},
                                        {"rebuild", "--vacuum"}}) {
            commit(++commits);
            commit(++commits);
            fossil(folder, work);
            QVERIFY2(rig.wait() == 0, qPrintable(work.join(' ') + rig.cli("status").out));
            QCOMPARE(contents(rig / "b.db"), contents(rig / "a.db"));
        }
        QCOMPARE(queryRows(rig / "a.db", "PRAGMA page_size").join(' '), "16384");
        const auto timeline = [&](const char* file) {
            return fossil(folder, {"timeline", "-n", "0", "-R", (rig / file).c_str()});
        };
        QVERIFY(timeline("b.db").contains("Change 14"));
        QVERIFY(fossil(folder, {"test-integrity", "-R", (rig / "b.db").c_str()}).contains(" 0 errors"));
    }
};

REDOWEAVE_SUITE(FossilTest)
#include "FossilTest.moc"
