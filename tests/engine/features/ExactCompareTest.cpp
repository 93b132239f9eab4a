#include "engine/base/Sqlite.h"
#include "tests/engine/backends/postgres/Mixed.h"
#include "tests/engine/features/Compared.h"
#include "tests/engine/features/Verified.h"

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Runs a statement with one parameter: UTF-16 text, given in hexadecimal after a byte-order mark.
void runWithText(const Fixture& f, const std::string& node, const std::string& statement, const char* hex) {
    const std::string text = QByteArray::fromHex(hex).toStdString();
    sql::Database(f.database(node), sql::Open::ReadWrite)
        .prepare(statement)
        .with(Value{ValueType::Text16, 0, 0, text})
        .run();
}

} // namespace

/// Different values that a conversion would make the same.
class ExactCompareTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void loneSurrogatesAreToldApart_data() {
        QTest::addColumn<QString>("encoding");
        QTest::newRow("little-endian") << "UTF-16le";
        QTest::newRow("big-endian") << "UTF-16be";
    }
    void loneSurrogatesAreToldApart() {
        QFETCH(QString, encoding);
        Fixture f("a>b", "a", "b",
                  "PRAGMA encoding = '" + encoding.toStdString() + "';" + items +
                      "INSERT INTO t VALUES (2, 'é表😀'), (3, ''), (4, x'00d8')");
        runWithText(f, "a", "INSERT INTO t VALUES (1, ?)", "fffe00d86100");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(compared(f), "");
        runWithText(f, "b", "UPDATE t SET v = ? WHERE id = 1", "fffe00dc6100");
        QCOMPARE(repaired(f), "different t 1 v");
        QCOMPARE(f.rows("b", "SELECT hex(CAST(v AS BLOB)) FROM t"), f.rows("a", "SELECT hex(CAST(v AS BLOB)) FROM t"));
        QCOMPARE(compared(f), "");
    }

    void eachRealThatAServerPrintsArrivesAndIsEqual() {
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(x real PRIMARY KEY); INSERT INTO t "
                "SELECT (i * 10::float8 ^ e)::real FROM generate_series(-999, 999, 3) i, generate_series(5, 11) e "
                "UNION SELECT (2::float8 ^ e)::real FROM generate_series(-149, 127) e");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(f.differenceIn("t"), "");
        QCOMPARE(compared(f, "q_apply"), "");
    }

    void aServersColumnThatHasRoundedItsValuesDiffers_data() {
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("expected");
        const QString differs = "differs different=1 verified_rows_differ";
        QTest::newRow("real") << "x TYPE real" << differs;
        QTest::newRow("scale") << "n TYPE numeric(9, 1)" << differs;
        QTest::newRow("seconds") << "at TYPE timestamp(0)" << differs;
        QTest::newRow("date") << "at TYPE date" << differs;
        QTest::newRow("nothing lost") << "tenth TYPE real"
                                      << "equal";
    }
    void aServersColumnThatHasRoundedItsValuesDiffers() {
        QFETCH(QString, change);
        Mixed f(m_cluster, "p>q", "p", "q",
                "CREATE TABLE t(id int PRIMARY KEY, x float8, n numeric, at timestamp, tenth float8);"
                "INSERT INTO t VALUES (1, 0.123456789012, 1.25, '2027-01-02 03:04:05.25', 0.1), "
                "(2, 9e9, NULL, NULL, 9e9)");
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("q", "ALTER TABLE t ALTER " + change.toStdString());
        QTEST(verified(f, "q_apply"), "expected");
    }
};

REDOWEAVE_SUITE(ExactCompareTest)
#include "ExactCompareTest.moc"
