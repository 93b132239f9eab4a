#include "engine/backends/sqlite/target/TargetConnection.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <sqlite3.h>

#include <memory>
#include <utility>

using namespace redoweave;
using namespace redoweave::test;

namespace {

/// Runs something inside a connection's next checkpoint, just after that has read a changed header of the log. SQLite
/// drops its mapped pages at that point.
class Interruption {
public:
    Interruption(sqlite3* connection, std::function<void()> action) : m_action(std::move(action)) {
        sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&m_file));
        m_original = m_file->pMethods;
        m_methods = *m_original;
        m_methods.xUnfetch = [](sqlite3_file* /*file*/, sqlite3_int64 /*offset*/, void* /*page*/) {
            if (const std::function<void()> pending = std::exchange(current->m_action, nullptr)) {
                pending();
            }
            return SQLITE_OK;
        };
        m_file->pMethods = &m_methods;
        current = this;
    }
    ~Interruption() { m_file->pMethods = m_original; }
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;

    [[nodiscard]] bool happened() const { return !m_action; }

private:
    static inline Interruption* current = nullptr;

    std::function<void()> m_action;
    sqlite3_file* m_file = nullptr;
    const sqlite3_io_methods* m_original = nullptr;
    sqlite3_io_methods m_methods{};
};

void run(sqlite3* connection, const char* script) {
    QCOMPARE(sqlite3_exec(connection, script, nullptr, nullptr, nullptr), SQLITE_OK);
}

int checkpoint(sqlite3* connection) {
    int frames = 0;
    sqlite3_wal_checkpoint_v2(connection, "main", SQLITE_CHECKPOINT_PASSIVE, &frames, nullptr);
    return frames;
}

constexpr const char* manyPages = "INSERT INTO big VALUES (randomblob(200000))";

} // namespace

class WalResetTest : public QObject {
    Q_OBJECT

private slots:
    void noCommitIsLost_data() {
        QTest::addColumn<bool>("weCheckpoint");
        QTest::newRow("the application resets the log under our checkpoint") << true;
        QTest::newRow("we commit under the application's checkpoint") << false;
    }

    void noCommitIsLost() {
        QFETCH(bool, weCheckpoint);
        const Scratch scratch;
        const std::filesystem::path file = scratch / "b.db";
        createDatabase(file, "CREATE TABLE t(v); CREATE TABLE big(v)");
        {
            sqlite::TargetConnection apply(file, nullptr);
            sqlite3* application = nullptr;
            QCOMPARE(sqlite3_open_v2(file.c_str(), &application, SQLITE_OPEN_READWRITE, "unix"), SQLITE_OK);
            const std::unique_ptr<sqlite3, int (*)(sqlite3*)> closer(application, sqlite3_close);
            sqlite3* checkpointer = weCheckpoint ? apply.database().handle() : application;
            sqlite3* writer = weCheckpoint ? application : apply.database().handle();

            run(checkpointer, "SELECT * FROM t");
            run(writer, manyPages);
            checkpoint(writer);
            {
                const Interruption race(checkpointer, [&] { run(writer, "INSERT INTO t VALUES ('kept')"); });
                checkpoint(checkpointer);
                QVERIFY(race.happened());
            }
            run(writer, manyPages);
            run(writer, manyPages);
            QVERIFY(checkpoint(writer) > 90);

            run(apply.database().handle(), "DELETE FROM big WHERE rowid = 0; PRAGMA user_version = 1");
            QVERIFY2(checkpoint(writer) < 5, "We still reset the log when nobody checkpoints.");
        }
        QCOMPARE(queryRows(file, "SELECT * FROM t").join(" "), "'kept'");
        QCOMPARE(queryRows(file, "PRAGMA integrity_check").join(" "), "'ok'");
    }
};

REDOWEAVE_SUITE(WalResetTest)
#include "WalResetTest.moc"
