#pragma once

#include "engine/runtime/Session.h"
#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"
#include "ui/session/Worker.h"

#include <QTimer>

#include <memory>

namespace redoweave::ui {

enum class Phase {
    Stopped,
    Starting,
    Hosting,  ///< The engine runs in this process.
    Attached, ///< Another process runs it.
    Stopping,
};

/// The window's side of the engine. A worker owns the Client and does all that blocks; the GUI thread sees only
/// finished values.
class Monitor final : public QObject {
    Q_OBJECT

public:
    Monitor();
    ~Monitor() override;

    [[nodiscard]] Phase phase() const { return m_phase; }
    [[nodiscard]] bool isRunning() const { return m_phase == Phase::Hosting || m_phase == Phase::Attached; }
    /// What the engine runs, or else what the file holds, with its groups expanded.
    [[nodiscard]] const Topology& topology() const { return m_reading.topology; }
    [[nodiscard]] const Topology& written() const { return m_reading.written; }
    /// Live, or else from the stored state. Empty before the first start.
    [[nodiscard]] const Snapshot& snapshot() const { return m_reading.snapshot; }
    /// The same with each group's members as one, under the names that the document has.
    [[nodiscard]] const Snapshot& totals() const { return m_reading.totals ? *m_reading.totals : snapshot(); }
    /// The one that runs here, or last did. Empty where that is the whole topology.
    [[nodiscard]] std::string site() const;
    /// Whether the topology has ever run.
    [[nodiscard]] bool hasState() const { return m_reading.hasState; }

    /// Whether an engine in another process has gone, and none has run since.
    [[nodiscard]] bool hasLostEngine() const { return m_reading.lost; }

    /// Watches a saved topology: its stored state, and any engine that runs it now or later. An engine of ours goes
    /// on as it is, unless this is another file.
    void follow(const Topology& saved);
    /// Checks `saved` and runs it here. An engine that runs it already, here or elsewhere, reloads it. Without
    /// `hosting.discard`, an edit that would strand messages is not taken up.
    void start(const Topology& saved, const Hosting& hosting = {});
    /// Stops an engine of ours, then calls `done`.
    void stop(const std::function<void()>& done = {});

    /// On the running engine, or else on the stored state. When `done` is called, snapshot() shows the effect.
    void execute(const Command& command, const std::function<void(const Outcome<Answer>&)>& done);
    /// The commands under way are still carried out, but their `done` is never called.
    void forgetCallers() { ++m_callers; }

signals:
    void updated();
    /// The check found errors, so nothing was started.
    void refused(const redoweave::Problems& problems);
    /// Nothing was started or reloaded, because of a notices::editStrands.
    void stranding(const redoweave::Notice& notice);
    void failed(const redoweave::Notice& notice);

private:
    struct Reading {
        Phase phase = Phase::Stopped;
        Topology topology;
        Snapshot snapshot;
        bool hasState = false;
        bool lost = false;
        std::optional<Snapshot> totals;
        Topology written;
    };
    class Link;

    void poll(const std::function<void()>& done = {});
    /// Shows `phase` until the jobs posted so far are done.
    void passThrough(Phase phase, const std::function<void()>& done);

    Reading m_reading;
    Phase m_phase = Phase::Stopped;
    int m_transitions = 0;
    int m_polls = 0;
    int m_callers = 0;
    std::filesystem::path m_file;
    QTimer m_timer;
    std::unique_ptr<Link> m_link; ///< Used only by the worker, which goes first.
    Worker m_worker;
};

} // namespace redoweave::ui
