#pragma once

#include "engine/runtime/Engine.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <atomic>

namespace redoweave::test {

inline constexpr const char* items = "CREATE TABLE t(id INTEGER PRIMARY KEY, v);";

/// Inserts rows `first` to `last` into t, in one statement.
std::string fill(int first, int last, const std::string& value = "'row ' || i");

/// The wall clock, which a test can move ahead.
class MovableClock final : public Clock {
public:
    [[nodiscard]] Time now() const override { return Clock::now() + m_ahead.load(); }
    void advance(Duration by) { m_ahead = m_ahead.load() + by; }

private:
    std::atomic<Duration> m_ahead{};
};

/// A topology in a scratch folder, run by an engine in this process.
class Fixture {
public:
    /// `Fixture("a>hub hub>b", "a", "b")`. A node with neither a capture nor an apply is a relay. The elements are
    /// named like a_capture, a_to_hub and b_apply. Each source starts with `schema`.
    Fixture(const QString& links, const QString& sources, const QString& targets, const std::string& schema = items);

    /// Replaces the elements, and keeps the databases and the state.
    void wire(const QString& links, const QString& sources, const QString& targets);
    void start(Engine::Mode mode = Engine::Mode::Run);
    void stop() { m_engine.reset(); }
    /// Waits until nothing more can move.
    BarrierOutcome settle();
    BarrierOutcome restart();
    /// Settles, and says how the targets differ from the source: nothing if they do not.
    QString mismatch(const std::string& source = "a", const QString& targets = "b");

    void sql(const std::string& node, const std::string& script) const { runSql(database(node), script); }
    [[nodiscard]] QString rows(const std::string& node, const std::string& query) const {
        return queryRows(database(node), query).join(" ");
    }
    void flip(const std::string& element, bool enabled) { engine().ask(command::SetEnabled{element, enabled}); }
    void flipAll(const QString& elements, bool enabled);
    /// Sets keys of an element as its section in the file would.
    void set(const std::string& element, const std::string& keys);
    /// An element's state and, after a space, the code of its notice.
    QString condition(const std::string& element);
    /// The code and arguments of each remark since the start, but for the summaries of copies.
    QString remarks();
    /// Each resolved conflict of an apply, oldest first, as its winner and the values that lost.
    QString conflicts(const std::string& apply);
    /// Each queued error's table and code.
    QString errors();

    [[nodiscard]] std::filesystem::path database(const std::string& node) const { return m_scratch / (node + ".db"); }
    [[nodiscard]] std::filesystem::path state(const std::string& name = ".") const {
        return m_scratch / "t.state" / name;
    }
    [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return m_scratch / name; }
    [[nodiscard]] Engine& engine() { return *m_engine; }
    [[nodiscard]] Snapshot snapshot() { return m_engine->snapshot(); }

    Topology topology;
    MovableClock clock;

private:
    Scratch m_scratch;
    std::optional<Engine> m_engine;
};

/// Saves a node's database, and puts it back while nothing has it open.
void backUp(const Fixture& f, const std::string& node);
void restore(const Fixture& f, const std::string& node);

/// Overwrites some bytes of a file that nothing has open.
void damage(const std::filesystem::path& file, std::uint64_t offset, std::size_t size);

} // namespace redoweave::test

#define EVENTUALLY(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, 20'000)
