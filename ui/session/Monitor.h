#pragma once

#include "engine/runtime/Session.h"
#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"
#include "ui/session/Worker.h"

#include <QTimer>

#include <memory>

namespace redoweave::ui {

enum class EnginePhase {
    Stopped,
    Starting,
    Hosting,  ///< The engine runs in this process.
    Attached, ///< The engine runs in another process.
    Stopping,
};

/// The window's connection to the engine: hosts one or attaches to one, polls its snapshot every 250 ms, and sends
/// commands. Call it on the GUI thread. No method waits for the engine: a Worker owns the Client and runs the calls in
/// order, and signals and callbacks arrive on the GUI thread. Destroying it stops a hosted engine.
class Monitor final : public QObject {
    Q_OBJECT

public:
    Monitor();
    ~Monitor() override;

    [[nodiscard]] EnginePhase phase() const { return m_phase; }
    [[nodiscard]] bool isRunning() const { return m_phase == EnginePhase::Hosting || m_phase == EnginePhase::Attached; }
    /// The running topology, or else the saved one, with groups expanded. written() is the same without expansion.
    [[nodiscard]] const Topology& topology() const { return m_polled.topology; }
    [[nodiscard]] const Topology& written() const { return m_polled.written; }
    /// The engine's status, or else the stored state's. Empty before the first start.
    [[nodiscard]] const Snapshot& snapshot() const { return m_polled.snapshot; }
    /// snapshot() with each group's members combined, under the document's names.
    [[nodiscard]] const Snapshot& totals() const { return m_polled.totals ? *m_polled.totals : snapshot(); }
    /// The site that runs or last ran here. Empty if the whole topology does.
    [[nodiscard]] std::string site() const;
    /// Whether the topology has ever run.
    [[nodiscard]] bool hasState() const { return m_polled.hasState; }

    /// Whether the engine is one that a window has left running, and that stopBackground() ends.
    [[nodiscard]] bool isInBackground() const { return m_phase == EnginePhase::Attached && m_polled.inBackground; }
    [[nodiscard]] const Hosting& hosting() const { return m_hosting; } ///< As given to start().
    /// Whether an engine in another process has exited, and none has run since.
    [[nodiscard]] bool hasLostEngine() const { return m_polled.lost; }

    /// Watches a saved topology's stored state, and any engine that runs it now or later. A hosted engine keeps running
    /// unchanged, unless `saved` is another file, which stops it.
    void follow(const Topology& saved);
    /// Checks `saved` and hosts an engine for it, or reloads an engine that already runs it in any process. Without
    /// `hosting.discard`, an edit that would strand messages is refused with editWouldStrand().
    void start(const Topology& saved, const Hosting& hosting = {});
    void stop(const std::function<void()>& done = doNothing); ///< Stops a hosted engine, then calls `done`.

    void stopBackground();
    /// Runs `command` on the engine, or else on the stored state. When `done` is called, snapshot() shows the effect.
    void execute(const Command& command, const std::function<void(const JobResult<Answer>&)>& done);
    void dropCallbacks() { ++m_callbackEpoch; } ///< Pending commands still run, but their `done` is never called.

signals:
    void updated();
    /// The check found errors, so nothing was started.
    void refused(const redoweave::Problems& problems);
    /// Nothing was started or reloaded. `notice` is a notices::editStrands.
    void editWouldStrand(const redoweave::Notice& notice);
    void failed(const redoweave::Notice& notice);

private:
    struct PollResult {
        EnginePhase phase = EnginePhase::Stopped;
        Topology topology;
        Snapshot snapshot;
        bool hasState = false;
        bool lost = false;
        std::optional<Snapshot> totals;
        Topology written;
        bool inBackground = false;
    };
    class EngineAccess;

    void poll(const std::function<void()>& done = doNothing);
    void showSilence();
    /// Shows `phase` until the jobs posted so far are done.
    void showPhaseUntilIdle(EnginePhase phase, const std::function<void()>& done = doNothing);

    PollResult m_polled;
    EnginePhase m_phase = EnginePhase::Stopped;
    int m_transitions = 0;
    int m_polls = 0;
    int m_callbackEpoch = 0;
    std::filesystem::path m_file;
    Hosting m_hosting;
    QTimer m_timer;
    std::unique_ptr<EngineAccess> m_engine; ///< Used only on the worker, which is destroyed first.
    Worker m_worker;
};

} // namespace redoweave::ui
