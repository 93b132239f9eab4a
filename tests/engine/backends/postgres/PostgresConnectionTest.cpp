// Poolers, proxies, silent hosts, managed services and frozen backends.

#include "engine/backends/postgres/Connection.h"
#include "engine/features/check/Check.h"
#include "engine/spi/DatabaseSummary.h"
#include "tests/engine/backends/postgres/Failover.h"
#include "tests/support/Loopback.h"
#include "tests/support/Patience.h"

#include <QScopeGuard>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

using namespace redoweave;
using namespace redoweave::test;

namespace {

constexpr const char* table = "CREATE TABLE t(id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'one');";
constexpr const char* all = "SELECT * FROM t ORDER BY 1";
constexpr const char* applyBackend =
    "SELECT pid FROM pg_stat_activity WHERE application_name = 'redoweave' AND datname = current_database()";

/// Carries one connection to a server, as a proxy does that hands out process ids of its own.
void relay(const Descriptor& listener, int port) {
    const std::string_view keyData("K\0\0\0\x0c", 5);
    const std::array<Descriptor, 2> ends{Descriptor(::accept(listener.get(), nullptr, nullptr)), connectTo(port)};
    std::array<pollfd, 2> watched{{{ends[0].get(), POLLIN, 0}, {ends[1].get(), POLLIN, 0}}};
    while (ends[0] && ::poll(watched.data(), watched.size(), patience) > 0) {
        const std::size_t from = watched[0].revents != 0 ? 0 : 1;
        std::string bytes(1U << 16U, '\0');
        const ssize_t size = ::read(ends.at(from).get(), bytes.data(), bytes.size());
        if (size <= 0) {
            return;
        }
        if (const std::size_t key = bytes.find(keyData); from == 1 && key != std::string::npos) {
            bytes[key + keyData.size()] = 0x7f;
        }
        ::send(ends.at(1 - from).get(), bytes.data(), static_cast<std::size_t>(size), MSG_NOSIGNAL);
    }
}

/// Waits until a query gives one process id.
pid_t onlyBackend(const Mixed& f, const std::string& node, const std::string& query) {
    pid_t id = 0;
    if (!QTest::qWaitFor([&] { return id > 0 || (id = f.rows(node, query).toInt()) > 0; }, patience)) {
        throw std::runtime_error("No single backend answers to: " + query);
    }
    return id;
}

/// Stops a backend of the test's own server until the result is destroyed.
auto freeze(pid_t backend) {
    ::kill(backend, SIGSTOP);
    return qScopeGuard([backend] { ::kill(backend, SIGCONT); });
}

std::string failureOf(const std::function<void()>& action) {
    try {
        action();
        return {};
    } catch (const Error& error) {
        return error.notice().code;
    }
}

} // namespace

class PostgresConnectionTest : public QObject {
    Q_OBJECT

    Cluster m_cluster;

private slots:
    void aPoolerIsRefusedBeforeAnythingIsSet_data() {
        QTest::addColumn<QString>("settings");
        QTest::newRow("transaction") << "pool_mode = transaction";
        QTest::newRow("session") << "pool_mode = session";
        QTest::newRow("lenient") << "pool_mode = transaction\nignore_startup_parameters = options, replication";
    }

    void aPoolerIsRefusedBeforeAnythingIsSet() {
        QFETCH(QString, settings);
        Cluster cluster;
        Mixed f(cluster, "p>q", "p", "q", table);
        const std::string pooler = " port=" + std::to_string(cluster.startPooler(settings.toStdString()));
        for (NodeSpec& node : f.topology.nodes) {
            node.address.text += pooler;
        }
        const auto sessions = [&] {
            const std::string state = "SELECT pg_backend_pid(), (SELECT count(*) FROM pg_prepared_statements), "
                                      "string_agg(name || '=' || setting, ' ' ORDER BY name) FROM pg_settings";
            return f.rows("p", state) + f.rows("q", state);
        };
        const QString before = sessions();
        QVERIFY(before.contains("session_replication_role=origin"));
        QCOMPARE(f.findings().count("is a connection pooler"), 2);
        QVERIFY(anyPreventsStart(checkDatabases(f.topology)));
        f.start();
        EVENTUALLY(f.condition("p_capture"), "failed connection_pooled");
        EVENTUALLY(f.condition("q_apply"), "failed connection_pooled");
        f.stop();
        QCOMPARE(sessions(), before);
    }

    void aProxyThatStartsABackendForEachClientIsNoPooler() {
        const int port = reservePort();
        const Descriptor listener = listenOn(port);
        const std::jthread proxy([&] {
            relay(listener, m_cluster.port());
            relay(listener, m_cluster.port());
        });
        const auto unblock = qScopeGuard([&] { ::shutdown(listener.get(), SHUT_RDWR); });
        postgres::Connection connection(m_cluster.address() + " sslmode=disable port=" + std::to_string(port), nullptr);
        QCOMPARE(connection.run("SHOW application_name").first().text(0), "redoweave");
    }

    void aSilentFirstHostIsPassedOver() {
        const int port = reservePort();
        const Descriptor silent = listenOn(port);
        Mixed f(m_cluster, "p>q", "p", "q", table);
        const std::string target = f.address("q");
        for (NodeSpec& node : f.topology.nodes) {
            node.address.text = withHosts(node.address.text, port, m_cluster.port());
        }
        QVERIFY2(!f.findings().contains("error"), qPrintable(f.findings()));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        QCOMPARE(Application(target).run(all), QStringList{"1,one"});
    }

    void aRoleThatMayNotCallSetConfigIsEnough() {
        Mixed f(m_cluster, "p>q", "p", "q", table);
        f.sql("p", "CREATE ROLE managed LOGIN REPLICATION PASSWORD 'secret'; ALTER TABLE t OWNER TO managed");
        f.sql("p", m_cluster.version() >= 15 ? "GRANT SET ON PARAMETER session_replication_role TO managed"
                                             : "ALTER ROLE managed SET session_replication_role = replica");
        for (NodeSpec& node : f.topology.nodes) {
            const std::string database = f.rows(node.name, "SELECT current_database()").toStdString();
            f.sql(node.name,
                  "REVOKE EXECUTE ON FUNCTION set_config FROM PUBLIC; GRANT ALL ON SCHEMA public TO managed; "
                  "GRANT ALL ON DATABASE " +
                      database + " TO managed");
            node.address.text += " user=managed";
        }
        qputenv("PGPASSWORD", "secret");
        const auto forget = qScopeGuard([&] {
            f.stop();
            qunsetenv("PGPASSWORD");
        });
        QVERIFY2(!f.findings().contains("error"), qPrintable(f.findings()));
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        f.sql("p", "UPDATE t SET v = 'two'");
        QCOMPARE(f.difference(all), "");
    }

    void aBackendThatFreezesBetweenStatementsIsReplaced() {
        Mixed f(m_cluster, "p>q", "p", "q", table);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        const std::string idle = " AND state = 'idle' AND query LIKE '%_redoweave_progress%'";
        const auto thawTarget = freeze(onlyBackend(f, "q", applyBackend + idle));
        std::optional thawSource =
            freeze(onlyBackend(f, "p", "SELECT pid FROM pg_stat_replication WHERE state = 'streaming'"));
        f.sql("p", "UPDATE t SET v = 'two'");
        SOON(f.condition("q_apply"), "waiting statement_unanswered");
        SOON(f.condition("p_capture").section(' ', 0, 0), "retrying");
        thawSource.reset();
        SOON(f.rows("q", all), "1,two");
    }

    void aBackendAtALockIsGivenUpOnlyIfItSleepsOnAfterTheRelease() {
        postgres::Connection holder(m_cluster.address(), nullptr);
        postgres::Connection waiter(m_cluster.address(), nullptr);
        holder.script("SELECT pg_advisory_lock(1)");
        // One long wait stands for a statement that meets one short lock after another.
        const postgres::ResultRow backend = waiter.script("SET lock_timeout = 0; SELECT pg_backend_pid()").first();
        waiter.runAsync("SELECT pg_advisory_xact_lock(1)", {}, nullptr);
        const std::string waitedLong = "SELECT FROM pg_stat_activity WHERE pid = $1 AND wait_event_type = 'Lock' "
                                       "AND now() - query_start > $2::bigint * interval '1 us' + interval '0.1 s'";
        const std::string period = std::to_string(postgres::Connection::diagnosisPeriod.count());
        SOON(holder.run(waitedLong, {backend.text(0), period}).empty(), false);
        QCOMPARE(failureOf([&] { waiter.diagnose(holder); }), "");

        const auto thaw = freeze(static_cast<pid_t>(backend.integer(0)));
        holder.script("SELECT pg_advisory_unlock(1)");
        QCOMPARE(failureOf([&] { waiter.diagnose(holder); }), "server_silent");
    }

    void aCommandDoesNotHangBehindAFrozenStatement() {
        Mixed f(m_cluster, "a>q", "a", "q", items);
        QCOMPARE(f.restart(), BarrierOutcome::Reached);
        // The statement sleeps until a row is committed, and so is frozen half done.
        f.sql("q", R"(CREATE TABLE gate(); CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN WHILE NOT EXISTS (SELECT FROM public.gate) LOOP PERFORM pg_sleep(0.01); END LOOP; RETURN NEW; END $$;
            CREATE TRIGGER dawdle BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION dawdle();
            ALTER TABLE t ENABLE ALWAYS TRIGGER dawdle)");
        f.sql("a", "INSERT INTO t VALUES (1, 'one')");
        const pid_t backend = onlyBackend(f, "q", applyBackend + std::string(" AND wait_event = 'PgSleep'"));
        {
            const auto thaw = freeze(backend);
            QCOMPARE(failureOf([&] { f.engine().ask(command::RequestCopy{"q_apply"}); }), "statement_unanswered");
            QCOMPARE(f.condition("q_apply"), "waiting statement_unanswered");
        }
        // A statement that is only slow is not given up.
        f.sql("q", "INSERT INTO gate DEFAULT VALUES");
        SOON(f.rows("q", "SELECT id FROM t"), "1");
        QVERIFY(f.rows("q", applyBackend).contains(QString::number(backend)));
    }
};

REDOWEAVE_SUITE(PostgresConnectionTest)
#include "PostgresConnectionTest.moc"
