#include "tests/engine/backends/postgres/Mixed.h"

using namespace redoweave;
using namespace redoweave::test;

class PostgresFromSqliteTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void oldRowsReadAnAddedColumnAsAtTheSource() {
        Mixed f(m_cluster, "a>q", "a", "q", "CREATE TABLE t(id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)");
        f.start();
        QCOMPARE(f.trouble(), "");
        f.sql("a", "ALTER TABLE t ADD price TEXT DEFAULT 1.50; INSERT INTO t(id) VALUES (2)");
        QCOMPARE(f.difference("SELECT * FROM t ORDER BY id", "a"), "");
    }

    void aRowThatOnlyGetsAnotherRowidIsLeftAlone() {
        Mixed f(m_cluster, "a>q", "a", "q", R"(CREATE TABLE t(id TEXT PRIMARY KEY, body TEXT);
            CREATE VIRTUAL TABLE found USING fts5(body, content = t); INSERT INTO t VALUES ('a', 'x'), ('b', 'y'))");
        f.start();
        QCOMPARE(f.trouble(), "");
        const QString versions = f.rows("q", "SELECT ctid FROM t");
        f.sql("a", "REPLACE INTO t VALUES ('a', 'x')");
        QCOMPARE(f.trouble(), "");
        QCOMPARE(f.rows("q", "SELECT ctid FROM t"), versions);
    }
};

REDOWEAVE_SUITE(PostgresFromSqliteTest)
#include "PostgresFromSqliteTest.moc"
