// Debian's Django, unmodified, migrates a SQLite source forwards and back. tests/app/django has its project.

#include "engine/platform/File.h"
#include "tests/app/End.h"
#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <fmt/core.h>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr int lastMigration = 16;

void startDjango(QProcess& process, const std::string& database, bool atomic, const QStringList& arguments) {
    process.setEnvironment(QProcess::systemEnvironment() << "PYTHONDONTWRITEBYTECODE=1"
                                                         << "SITE_DATABASE=" + QString::fromStdString(database)
                                                         << QString("SITE_ATOMIC=%1").arg(atomic ? 1 : 0));
    process.start("/usr/bin/python3", QStringList{(sourceFolder() / "tests/app/django/manage.py").c_str()} + arguments);
}

/// Returns what went wrong, if anything did.
QString goTo(QProcess& django, int migration) {
    django.write(QString("m%1\n").arg(migration, 2, 10, QChar('0')).toUtf8());
    while (!django.canReadLine() && django.waitForReadyRead(patience)) {
    }
    return django.readLine() == "done\n" ? QString() : "Django: " + django.readAllStandardError();
}

} // namespace

class DjangoTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void cleanup() { m_cluster.dropSlots(); }

    void migrationsNeedNoOne_data() {
        QTest::addColumn<bool>("atomic");
        QTest::newRow("atomic") << true;
        QTest::newRow("not atomic") << false;
    }
    void migrationsNeedNoOne() {
        QFETCH(bool, atomic);
        const Rig rig;
        runSql(rig / "a.db", "DROP TABLE t");
        End file(nullptr, rig / "b.db");
        End server(&m_cluster, {});
        QProcess own;
        startDjango(own, server.address(), true, {"migrate", "shop", "m00"});
        QVERIFY2(own.waitForFinished(patience) && own.exitCode() == 0, own.readAllStandardError());
        QProcess django;
        startDjango(django, (rig / "a.db").string(), atomic, {"tour"});
        QCOMPARE(goTo(django, 0), "");
        replaceFile(rig / "t.toml", fmt::format(R"(format = 1
node.a.sqlite = "a.db"
node.b.sqlite = "b.db"
node.c.{}
propagation.a_to_b = {{ from = "a", to = "b" }}
propagation.a_to_c = {{ from = "a", to = "c" }}
apply.file.node = "b"
apply.server.node = "c"

[capture.mine]
node = "a"
exclude = [{{ table = "django_migrations" }}, {{ table = "shop_token" }}]
include = [
  {{ table = "shop_person", transform = [{{ set_column = "password", value = "'hidden'" }}] }},
  {{ table = "*" }},
]
)",
                                                server.key()));
        Cli engine = rig.start("run");
        QCOMPARE(rig.wait(), 0);
        for (End* target : {&file, &server}) {
            target->write("ALTER TABLE shop_purchase ADD mine text; UPDATE shop_purchase SET mine = 'kept'; CREATE "
                          "INDEX by_mine ON shop_purchase(mine);"
                          "CREATE VIEW buyers AS SELECT name, mine FROM shop_person p JOIN shop_purchase ON buyer_id = "
                          "p.id WHERE mine IS NOT NULL");
        }
        const std::string ownWork =
            "SELECT (SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND conrelid = 'shop_purchase'::regclass),"
            "(SELECT string_agg(DISTINCT data_type, ' ') FROM information_schema.columns WHERE column_name = 'joined')";
        QCOMPARE(server.read(ownWork), "1,timestamp with time zone");
        const QString buyers = server.read("SELECT * FROM buyers");

        for (int step = 1; step <= 2 * lastMigration; ++step) {
            const int migration = lastMigration - std::abs(lastMigration - step);
            const QString where = QString("At step %1, migration %2: ").arg(step).arg(migration);
            const QString trouble = goTo(django, migration);
            QVERIFY2(trouble.isEmpty(), qPrintable(where + trouble));
            QVERIFY2(rig.wait() == 0, qPrintable(where + rig.cli("status").out));
            const Outcome health = rig.cli("status", {"--check"});
            QVERIFY2(health.status == 0, qPrintable(where + health.out + health.err));
            for (const char* apply : {"file", "server"}) {
                const Outcome comparison = rig.cli("compare", {apply});
                QVERIFY2(comparison.status == 0, qPrintable(where + comparison.out + comparison.err));
            }
            QVERIFY2(!file.holds("zq9secret") && !server.holds("zq9secret"), qPrintable(where));
            QCOMPARE(filesWith("zq9secret", {(rig / "t.state").c_str()}), "");
            QCOMPARE(file.read("SELECT * FROM buyers"), buyers);
            QCOMPARE(server.read("SELECT * FROM buyers"), buyers);
        }
        QCOMPARE(server.read(ownWork), "1,timestamp with time zone");
        QCOMPARE(server.read("SELECT DISTINCT password FROM shop_person"), "hidden");
        file.write("DROP INDEX by_mine");
        server.write("DROP INDEX by_mine");
        django.closeWriteChannel();
        QVERIFY(django.waitForFinished(patience));
    }
};

REDOWEAVE_SUITE(DjangoTest)
#include "DjangoTest.moc"
