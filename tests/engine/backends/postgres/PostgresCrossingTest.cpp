#include "tests/engine/backends/postgres/Mixed.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* table = "CREATE TABLE t(id integer PRIMARY KEY, name text UNIQUE, n integer, at integer);"
                              "INSERT INTO t VALUES (1, 'one', 0, 5)";

std::string handler(const QString& method) {
    return "conflicts = [{ method = '" + method.toStdString() + (method == "maximum" ? "', by = 'at' }]" : "' }]");
}

} // namespace

/// Two nodes change the same rows before either has heard of the other. Each race runs in both databases.
class PostgresCrossingTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void aRaceConvergesOrIsAnError_data() {
        QTest::addColumn<QStringList>("nodes");
        QTest::addColumn<QStringList>("methods");
        QTest::addColumn<QStringList>("scripts");
        QTest::addColumn<QString>("outcome");
        const auto race = [](const char* name, const QString& methods, const char* first, const char* second,
                             const char* outcome) {
            for (const QString nodes : {"a b", "p q"}) {
                QTest::addRow("%s, %s", name, qPrintable(nodes))
                    << nodes.split(' ') << methods.split(' ') << QStringList{first, second} << outcome;
            }
        };
        const char* insert = "INSERT INTO t VALUES (2, 'two', 1, 7)";
        const char* comeAndGone = "INSERT INTO t VALUES (2, 'zwei', 2, 9)|DELETE FROM t WHERE id = 2";
        race("an insert loses to a deleted row", "maximum", insert, comeAndGone, "1,one,0,5");
        race("an insert beats a deleted row", "maximum", "INSERT INTO t VALUES (2, 'two', 1, 10)", comeAndGone,
             "1,one,0,5 2,two,1,10");
        race("an insert is discarded", "overwrite discard", insert, comeAndGone, "1,one,0,5");
        race("an insert is added and deleted", "additive", "INSERT INTO t VALUES (2, NULL, 1, 7)",
             "INSERT INTO t VALUES (2, NULL, 2, 9)|DELETE FROM t WHERE id = 2", "1,one,0,5");
        race("both delete, and one inserts again", "maximum", "DELETE FROM t|INSERT INTO t VALUES (1, 'new', 1, 0)",
             "DELETE FROM t", "1,new,1,0");
        race("a value is set and set back", "overwrite discard", "UPDATE t SET n = 2",
             "UPDATE t SET n = 1|UPDATE t SET n = 0", "1,one,0,5");
        race("a rank falls again", "maximum", "UPDATE t SET at = 7", "UPDATE t SET at = 9|UPDATE t SET at = 3",
             "1,one,0,3");
        race("a unique value is taken back", "maximum", insert,
             "UPDATE t SET name = 'two', at = 8|UPDATE t SET name = 'one', at = 9", "t unique_value_crossed");
        race("the winner lacks a column", "maximum", "UPDATE t SET n = 1, at = 9",
             "ALTER TABLE t ADD COLUMN extra text|UPDATE t SET extra = 'set', at = 6", "t added_column_crossed");
        race("the winner would undo what its origin accepts", "discard overwrite", "UPDATE t SET n = 1",
             "UPDATE t SET at = 6|UPDATE t SET n = 2", "t changes_crossed");
    }

    void aRaceConvergesOrIsAnError() {
        QFETCH(QStringList, nodes);
        QFETCH(QStringList, methods);
        QFETCH(QStringList, scripts);
        QFETCH(QString, outcome);
        const std::string first = nodes[0].toStdString();
        const std::string second = nodes[1].toStdString();
        Mixed f(m_cluster, QString("%1>%2 %2>%1").arg(nodes[0], nodes[1]), nodes.join(' '), nodes.join(' '), table);
        f.set(first + "_apply", handler(methods.front()));
        f.set(second + "_apply", handler(methods.back()));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const QString wires = QString("%1_to_%2 %2_to_%1").arg(nodes[0], nodes[1]);
        f.flipAll(wires, false);
        for (const int side : {0, 1}) {
            for (const QString& transaction : scripts[side].split('|')) {
                f.sql(nodes[side].toStdString(), transaction.toStdString());
            }
        }
        f.flipAll(wires, true);
        if (outcome.startsWith("t ")) {
            QCOMPARE(f.settle(), BarrierOutcome::Blocked);
            QCOMPARE(f.errors(), outcome);
            QCOMPARE(f.retryErrors(), 0U);
            return;
        }
        QCOMPARE(f.difference("SELECT * FROM t ORDER BY id", first, nodes[1]), "");
        QCOMPARE(f.rows(first, "SELECT * FROM t ORDER BY id"), outcome);
    }

    void anInsertAndItsDeleteShareATransaction() {
        Mixed f(m_cluster, "p>b b>p", "p b", "p b", table);
        f.set("p_apply", handler("maximum"));
        f.set("b_apply", handler("maximum"));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.flipAll("p_to_b b_to_p", false);
        f.sql("b", "INSERT INTO t VALUES (2, 'two', 1, 7)");
        f.sql("p", "INSERT INTO t VALUES (2, 'zwei', 2, 9); DELETE FROM t WHERE id = 2");
        f.flipAll("p_to_b b_to_p", true);
        QCOMPARE(f.difference("SELECT * FROM t ORDER BY id", "p", "b"), "");
    }
};

REDOWEAVE_SUITE(PostgresCrossingTest)
#include "PostgresCrossingTest.moc"
