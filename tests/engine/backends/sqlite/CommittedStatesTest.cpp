#include "engine/backends/sqlite/source/FileSource.h"
#include "engine/base/notices/Storage.h"
#include "tests/support/Roles.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <random>

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Each commit puts the sum of the rows in `books`, and counts itself there. A text is one letter, many times.
constexpr const char* schema = R"(
    PRAGMA page_size = 1024; PRAGMA auto_vacuum = INCREMENTAL;
    CREATE TABLE t(id INTEGER PRIMARY KEY, k, text); CREATE INDEX by_k ON t(k);
    CREATE TABLE books(id INTEGER PRIMARY KEY, commits, total); INSERT INTO books VALUES (1, 0, 0))";
constexpr const char* balance = "UPDATE books SET commits = commits + 1, "
                                "total = (SELECT coalesce(sum(id * k + length(text) * unicode(text)), 0) FROM t);";

/// One visit of an application, in a mode of its own.
class Visit {
public:
    Visit(const std::string& file, std::uint64_t seed, bool waits)
        : m_random(seed), m_database(file, sql::Open::ReadWrite) {
        m_database.setBusyTimeout(waits ? 20s : 0s);
        const std::string mode =
            std::array{"DELETE", "DELETE", "TRUNCATE", "PERSIST", "MEMORY", "WAL", "WAL"}.at(below(7));
        m_mayDie = mode != "MEMORY";
        // SQLite does not wait for the lock that leaving WAL mode takes.
        for (int attempt = 0; !trySetting(mode); ++attempt, std::this_thread::sleep_for(50ms)) {
            if (!waits || attempt == 400) {
                throw std::runtime_error("The mode cannot be changed");
            }
        }
        m_database.execute(fmt::format("PRAGMA locking_mode = {}; PRAGMA synchronous = {}; PRAGMA cache_size = {};"
                                       "PRAGMA wal_autocheckpoint = {}; PRAGMA secure_delete = {}",
                                       below(3) == 0 ? "EXCLUSIVE" : "NORMAL", below(3), below(2) == 0 ? 5 : 500,
                                       20 + below(300), below(2)));
    }

    void work() {
        for (std::size_t left = 1 + below(40); left > 0; --left) {
            transact();
            std::this_thread::sleep_for(below(4) == 0 ? 0us : Duration(below(3000)));
        }
    }

private:
    std::size_t below(std::size_t limit) { return m_random() % limit; }

    bool trySetting(const std::string& mode) {
        try {
            return sql::sameName(m_database.text("PRAGMA journal_mode = " + mode), mode);
        } catch (const Error& error) {
            return notices::databaseLocked.matches(error.notice()) ? false : throw error;
        }
    }

    std::string change() {
        const std::size_t id = below(300);
        const std::string text =
            fmt::format("printf('%.*c', {}, char({}))", 1 + below(below(3) == 0 ? 5000 : 100), 'a' + below(26));
        switch (below(6)) {
        case 0:
            return fmt::format("DELETE FROM t WHERE id BETWEEN {0} AND {0} + {1};", id, below(10));
        case 1:
            return fmt::format("UPDATE t SET k = {} WHERE id % 40 = {};", below(1000), below(40));
        case 2:
            return fmt::format("UPDATE t SET text = {0} WHERE id BETWEEN {1} AND {1} + 8;", text, id);
        default:
            return fmt::format("REPLACE INTO t VALUES ({0}, {1}, {2}), ({0} + 1, {1}, {2});", id, below(1000), text);
        }
    }

    void transact() {
        const std::size_t fate = below(100);
        if (fate < 3) {
            return m_database.execute(fate == 0 ? "VACUUM" : "PRAGMA incremental_vacuum");
        }
        m_database.execute("BEGIN IMMEDIATE;" + change() + change());
        if (fate < 25) {
            m_database.execute("SAVEPOINT s; UPDATE t SET k = -1;" + change());
            std::this_thread::sleep_for(1us * below(2000));
            if (fate == 3 && m_mayDie) {
                std::raise(SIGKILL);
            }
            if (fate < 15) {
                return m_database.execute("ROLLBACK");
            }
            m_database.execute("ROLLBACK TO s;" + change());
        }
        m_database.execute(std::string(balance) + "COMMIT");
    }

    std::mt19937_64 m_random;
    sql::Database m_database;
    bool m_mayDie = false;
};

/// Makes visits, each in a process of its own, until its input ends.
const bool visitsRole = registerRole("visits", [](const QStringList& arguments) {
    const std::string file = arguments.at(0).toStdString();
    pollfd input{STDIN_FILENO, POLLIN, 0};
    for (std::uint64_t seed = arguments.at(1).toULongLong() << 32U; ::poll(&input, 1, 0) == 0; ++seed) {
        const pid_t child = ::fork();
        if (child == 0) {
            try {
                Visit(file, seed, arguments.at(2) == "waits").work();
            } catch (const std::exception& failure) {
                std::cerr << "Visit " << seed << ": " << failure.what() << '\n';
                ::_exit(1);
            }
            ::_exit(0);
        }
        if (int status = 0; ::waitpid(child, &status, 0) != child || (WIFEXITED(status) && WEXITSTATUS(status) != 0)) {
            throw std::runtime_error("The application failed");
        }
    }
    sql::Database(file, sql::Open::ReadWrite).integer("SELECT count(*) FROM t"); // Rolls a killed visit back.
});

/// Keeps the rows as a target would, and throws at the end of a transaction after which the books do not balance.
class Auditor final : public ChangeSink {
public:
    void begin(const TransactionHeader& /*header*/) override {}
    void add(const SchemaChange& /*change*/) override {}
    void add(const CounterChange& /*change*/) override {}

    void add(const RowChange& change) override {
        if (change.table->name() == "books") {
            require(change.after.at(1).integer > commits, "an earlier state");
            commits = change.after.at(1).integer;
            m_booked = change.after.at(2).integer;
            ++states;
            return;
        }
        if (change.operation != Operation::Insert) {
            require(m_rows.extract(change.before.at(0).integer).mapped() == worthOf(change.before), "other old values");
            m_total -= worthOf(change.before);
        }
        if (change.operation != Operation::Delete) {
            require(m_rows.emplace(change.after.at(0).integer, worthOf(change.after)).second, "a row twice");
            m_total += worthOf(change.after);
        }
    }

    void end() override { require(m_total == m_booked, "a state that was not committed"); }

    std::int64_t commits = -1;
    int states = 0;

private:
    void require(bool right, const char* what) const {
        if (!right) {
            throw std::runtime_error(fmt::format("After commit {} came {}", commits, what));
        }
    }

    [[nodiscard]] std::int64_t worthOf(const Row& row) const {
        const std::string_view text = row.at(2).bytes;
        require(row.at(1).integer >= 0 && text.find_first_not_of(text.front()) == std::string_view::npos, "a torn row");
        return row.at(0).integer * row.at(1).integer + std::ssize(text) * text.front();
    }

    std::map<std::int64_t, std::int64_t> m_rows;
    std::int64_t m_total = 0;
    std::int64_t m_booked = 0;
};

} // namespace

/// Follows an application that spills, rolls back, is killed in a transaction and changes its modes. REDOWEAVE_STATES
/// says how many states to check, and REDOWEAVE_SEED what the application does.
class CommittedStatesTest : public QObject {
    Q_OBJECT

    static int numberIn(const char* variable, int otherwise) {
        return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : otherwise;
    }

private slots:
    void onlyCommittedStatesArrive_data() {
        QTest::addColumn<bool>("locks");
        QTest::newRow("with no lock, and no busy timeout") << false;
        QTest::newRow("as by default") << true;
    }

    void onlyCommittedStatesArrive() {
        QFETCH(bool, locks);
        const Scratch scratch;
        const std::filesystem::path file = scratch / "a.db";
        sql::Database(file, sql::Open::Create).execute(schema);
        const auto wake = std::make_shared<Signal>();
        QProcess application;
        bool finishing = false;
        const auto checkApplication = [&] {
            if (!finishing && application.waitForFinished(0)) {
                throw std::runtime_error(application.readAllStandardError().toStdString());
            }
        };
        // With no lookIsAwaited, every look is made at once.
        sqlite::FileSource source(file, {.locking = locks ? sqlite::Locking::WhileBusy : sqlite::Locking::Never},
                                  {.folder = scratch / "state",
                                   .clock = Clock::system(),
                                   .wake = wake,
                                   .checkInterrupt = [] {},
                                   .noteStall = [&](const Notice& /*notice*/) { checkApplication(); }});
        Auditor auditor;
        const auto look = [&] {
            for (Source::Mined mined{.more = true}; mined.more;) {
                mined = source.mine(auditor);
                if (mined.advanced) {
                    source.checkpoint();
                    source.committed();
                }
            }
        };
        look();
        source.copy({}, auditor, [](const std::string& /*table*/, double /*fraction*/) {});

        std::array<int, 2> ends{};
        QCOMPARE(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), 0);
        Descriptor ours(ends[0]);
        startRole(application,
                  {"visits", file.c_str(), QString::number(numberIn("REDOWEAVE_SEED", 1)), locks ? "waits" : "hurries"},
                  Descriptor(ends[1]).get());
        for (const int wanted = numberIn("REDOWEAVE_STATES", 400); auditor.states < wanted; wake->wait(50ms)) {
            checkApplication();
            look();
        }
        ours = Descriptor();
        finishing = true;
        while (application.state() == QProcess::Running && !application.waitForFinished(20)) {
            look(); // The last visit may wait for a lock that only a look gives up.
        }
        QCOMPARE(application.exitCode(), 0);
        const QString commits = queryRows(file, "SELECT commits FROM books").join(' ');
        look();
        QCOMPARE(QString::number(auditor.commits), commits);
        qInfo("%d states of %lld commits", auditor.states, static_cast<long long>(auditor.commits));
    }
};

REDOWEAVE_SUITE(CommittedStatesTest)
#include "CommittedStatesTest.moc"
