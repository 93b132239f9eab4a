#include "tests/engine/backends/postgres/Mixed.h"
#include "tests/engine/features/Traces.h"

using namespace redoweave;
using namespace redoweave::test;

class PostgresTraceTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void followsARowToEitherDatabase() {
        Mixed f(m_cluster, "p>q p>b", "p", "q b",
                "CREATE SCHEMA s; CREATE TABLE s.t(id uuid, k bytea, n numeric, j json, PRIMARY KEY(id, k));"
                "INSERT INTO s.t VALUES ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '\\x00ff', 1.50, '{}')");
        f.set("p_to_b", "exclude = [{ operations = ['truncate'] }]");
        f.start();
        QCOMPARE(f.trouble(), "");
        const RowQuery row{"s.t", {"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "x'00ff'"}};
        const QString whole = "p_capture passed, p_to_q passed, q_apply applied, p_to_b passed, b_apply applied";
        QCOMPARE(lastWay(f, row), whole);
        QCOMPARE(lastWay(f, {"s.t", {"{}"}, {"j"}}), whole);
        QCOMPARE(lastWay(f, {"s.t", {"1.5"}, {"n"}}), whole);
        QCOMPARE(lastWay(f, {"s.t", {"A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11", "\\x00FF"}}), whole);
        QCOMPARE(lastWay(f, {"s.t", {"no uuid", "\\x00"}}), "row_unknown");

        f.sql("p", "UPDATE s.t SET k = 'a'");
        QCOMPARE(f.trouble(), "");
        for (const RowQuery& either : {row, RowQuery{"s.t", {row.key[0], "x'61'"}}}) {
            QCOMPARE(lastWay(f, either),
                     QString(whole).replace(", p_to_q", either == row ? " key_changes leaves_sight, p_to_q"
                                                                      : " key_changes, p_to_q"));
        }
        f.sql("p", "UPDATE s.t SET k = '\\x00ff'; UPDATE s.t SET n = 2");
        QCOMPARE(f.trouble(), "");
        f.sql("q", "DELETE FROM s.t");
        f.start(Engine::Mode::Stopped);
        QCOMPARE(kindsOf(traceOf(f, row)), "update update update");
        QCOMPARE(lastWay(f, row), QString(whole).replace("q_apply applied", "q_apply applied target_lost_row"));

        f.sql("p", "TRUNCATE s.t");
        QCOMPARE(lastWay(f, row), "p_capture waiting row_changed_since waits_for_engine");
        f.start();
        QCOMPARE(f.trouble(), "");
        QCOMPARE(kindsOf(traceOf(f, row)), "update update update truncate");
        QCOMPARE(lastWay(f, row),
                 "p_capture passed, p_to_q passed, q_apply applied, p_to_b discarded -1 excluded_by_rule");
    }
};

REDOWEAVE_SUITE(PostgresTraceTest)
#include "PostgresTraceTest.moc"
