#include "tests/app/Rig.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace redoweave;
using namespace redoweave::test;

/// The command line's part in rehearsing, hashing, and mending one row.
class PreviewTest : public QObject {
    Q_OBJECT

private slots:
    void planRehearsesAnEditThatHashes() {
        const Rig rig;
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        QVERIFY(!rig.cli("plan", {"put"}).out.contains("Against the rules"));
        runSql(rig / "a.db", "DELETE FROM t WHERE id = 3");
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        const QString hash = Cli({"key"}).finish().out.trimmed().replace("COLUMN", "v");
        rig.write("apply.put.include = [{ transform = [{ set_column = 'v', value = '''" + hash.toStdString() +
                  " ''' }] }]\n");
        const Outcome plan = rig.cli("plan", {"put"});
        QVERIFY2(plan.out.contains("0 added, 0 removed, 2 rewritten") && plan.out.contains("last hour's 1 changes"),
                 qPrintable(plan.out + plan.err));
        const QJsonDocument json = QJsonDocument::fromJson(rig.cli("plan", {"put", "--json"}).out.toUtf8());
        QCOMPARE(json["rehearsals"][0]["last_hour"]["altered"].toInt(), 1);
        QVERIFY(json["tables"][0]["columns"][1]["step"].toString().startsWith(hash));
    }

    void oneFindingIsRepairedAloneAndOnlyAsItWasSeen() {
        const Rig rig;
        QCOMPARE(rig.cli("run", {"--once"}).status, 0);
        runSql(rig / "b.db", "UPDATE t SET v = 'wrong' WHERE id < 3");
        const QStringList lines = rig.cli("compare", {"put", "--json"}).out.split('\n');
        const auto repair = [&](int line) {
            return rig.cli("compare", {"put", "--repair", "--only",
                                       QJsonDocument::fromJson(lines.at(line).toUtf8())["id"].toString()});
        };
        QVERIFY(repair(1).out.contains("1 repaired"));
        QCOMPARE(queryRows(rig / "b.db", "SELECT id FROM t WHERE v = 'wrong'"), QStringList("1"));
        runSql(rig / "b.db", "UPDATE t SET v = 'other' WHERE id = 1");
        QVERIFY(repair(0).err.contains("no longer differs in the same way"));
        QCOMPARE(queryRows(rig / "b.db", "SELECT id FROM t WHERE v = 'other'"), QStringList("1"));
        QCOMPARE(rig.status("applies", "put").value("end_to_end")["backlog"].toInt(-1), 0);
    }
};

REDOWEAVE_SUITE(PreviewTest)
#include "PreviewTest.moc"
