#pragma once

#include "engine/topology/Groups.h"
#include "ui/document/Document.h"
#include "ui/features/check/Checker.h"
#include "ui/features/forecast/Forecasts.h"
#include "ui/features/history/RecentHistory.h"
#include "ui/features/rehearsal/Rehearser.h"
#include "ui/session/Keychain.h"
#include "ui/session/Monitor.h"
#include "ui/session/WireColors.h"

#include <QColor>

namespace redoweave {
struct TracedChange;
} // namespace redoweave

namespace redoweave::ui {

struct SwitchState {
    bool on = true;
    bool pending = false; ///< The switch was set to `on`, and the engine has not yet confirmed.

    bool operator==(const SwitchState&) const = default;
};

/// A demo's files and write load, which last for as long as `owner` is held.
struct RunningDemo {
    std::filesystem::path topologyFile;
    std::shared_ptr<void> owner;
};

/// An element's entry in one of a snapshot's maps, or null.
template <typename Status>
const Status* statusIn(const std::map<std::string, Status>& statuses, const std::string& name) {
    const auto found = statuses.find(name);
    return found != statuses.end() ? &found->second : nullptr;
}

/// Calls `visit` with the statuses of the captures, the propagations, the applies and the clients.
template <typename Visit>
void forEachStageKind(const Snapshot& snapshot, const Visit& visit) {
    visit(snapshot.captures);
    visit(snapshot.propagations);
    visit(snapshot.applies);
    visit(snapshot.clients);
}

/// The backlog of a propagation, apply or client.
std::optional<Backlog> backlogOf(const Snapshot& snapshot, const std::string& element);
/// The summary of an apply's latest copy in this run of the engine, or null. An empty name stands for any apply.
const Event* lastCopyIn(const Snapshot& snapshot, const std::string& apply);
/// The applies and clients that have queued errors, and how many.
std::map<std::string, std::uint64_t> errorCountsIn(const Snapshot& snapshot);

/// The rule alerts of each capture and apply that has any: a rule that no longer protects anything, rows that wait for
/// a decision, or a target that holds what edited rules no longer allow.
std::map<std::string, std::vector<Notice>> ruleAlertsIn(const Snapshot& snapshot);

/// The model behind all panes: the document, its problems, the engine's status and recent history. Panes depend on it
/// and never on one another, and redraw on refreshed(). Use it on the GUI thread; Monitor and Checker do the blocking
/// work on their workers. It must outlive the panes.
class Workspace final : public QObject {
    Q_OBJECT

public:
    Workspace();

    Document& document() { return m_document; }
    Monitor& monitor() { return m_monitor; }
    [[nodiscard]] const Monitor& monitor() const { return m_monitor; }
    Keychain& keychain() { return m_keychain; }
    Checker& checker() { return m_checker; }
    [[nodiscard]] const Rehearser& rehearser() const { return m_rehearser; }
    [[nodiscard]] const Topology& topology() const { return m_document.topology(); }
    [[nodiscard]] const Snapshot& snapshot() const { return m_monitor.snapshot(); }
    /// An element's status, or null. For a group's element, the combined status of its members.
    template <typename Status>
    [[nodiscard]] const Status* statusOf(std::map<std::string, Status> Snapshot::*statuses,
                                         const std::string& element) const {
        const Status* total = statusIn(m_monitor.totals().*statuses, element);
        return total != nullptr ? total : statusIn(snapshot().*statuses, element);
    }
    /// The engine's names for an element: one for each member, or else its own.
    [[nodiscard]] std::vector<std::string> instancesOf(const std::string& element) const;
    /// The backlog to compare with a wire's warning levels: its own, or the largest of any member.
    [[nodiscard]] Backlog worstBacklogOf(const std::string& propagation) const;
    [[nodiscard]] const RecentHistory& history() const { return m_history; }

    [[nodiscard]] QString title() const; ///< The topology's display name.
    [[nodiscard]] bool isDemo() const { return m_demo.owner != nullptr; }
    RunningDemo exchangeDemo(RunningDemo demo) { return std::exchange(m_demo, std::move(demo)); }

    /// The problems of the file, the draft, its databases and the running engine, errors first.
    [[nodiscard]] const Problems& problems() const { return m_problems; }
    /// The first error of the element that selectionNameOf() gives as `shown`, or null.
    [[nodiscard]] const Problem* errorAt(const std::string& shown) const;
    /// Whether it is an error of edits that are not active, beside an engine that runs on without them.
    [[nodiscard]] bool isOfDraft(const Problem& problem) const;
    /// Increases whenever the draft or its databases' tables may have changed, so that panes can skip costly work.
    [[nodiscard]] int revision() const { return m_revision; }
    /// The condition of a capture, propagation, apply or client.
    [[nodiscard]] Condition conditionOf(const std::string& element) const;
    /// The estimated seconds left in a capture's or an apply's copy. Nullopt until it has made progress.
    [[nodiscard]] std::optional<double> timeLeftOf(const std::string& element) const;
    /// The forecast of a propagation or an apply. Null if there is too little data.
    [[nodiscard]] const Forecast* forecastOf(const std::string& element) const;
    [[nodiscard]] QColor colorOf(const std::string& propagation) const;

    /// Whether the state folder may hold data for `element`.
    [[nodiscard]] bool hasState(const std::string& element) const;
    /// Whether an engine runs, and does not know this element yet.
    [[nodiscard]] bool isDraft(const std::string& element) const;
    /// The elements that applying the draft would add, remove or restart, as of the last refresh.
    [[nodiscard]] const Names& draftElements() const { return m_draftElements; }
    [[nodiscard]] int draftChanges() const { return static_cast<int>(m_draftElements.size()); }

    [[nodiscard]] SwitchState switchOf(const std::string& element) const;
    /// Sends SetEnabled. For a propagation or schedule with no stored state yet, edits `enabled` in the document.
    void setSwitch(const std::string& element, bool on);
    void flipSwitch(const std::string& element) { setSwitch(element, !switchOf(element).on); }
    /// Runs `command` asynchronously. A failure emits failed() instead of calling `done`.
    void execute(const Command& command, const std::function<void(const Answer&)>& done = {});

    void refreshSoon() { m_refresh.start(0); } ///< Schedules refreshed(), for a pane whose own state changed.
    /// Call before replacing the panes: drops the callbacks of pending commands, and schedules refreshed().
    void detachPanes();

signals:
    /// Anything may have changed. Emitted from the event loop, once for many changes and never in the middle of one.
    void refreshed();
    void failed(const redoweave::Notice& notice);
    /// Asks the panes to show an element's field, by its TOML key. `item` indexes its rules, steps or handlers.
    void fieldWanted(const std::string& element, const std::string& key, int item = -1);
    void revealWanted(const std::string& element); ///< Asks the canvas to select an element and zoom to it.
    void traceWanted(const redoweave::RowQuery& row);
    /// The traced change whose route the canvas is to highlight, or null.
    void traced(const std::shared_ptr<const redoweave::TracedChange>& change);

private:
    /// A copy's progress when first seen, and its latest progress.
    struct CopyStart {
        Time time;
        double fraction = 0;
        double latest = 0;
    };

    void collectProblems();
    void compareDraft();
    void timeCopies();
    void record();
    void followSites();
    [[nodiscard]] bool isKnown(const std::string& element) const;
    [[nodiscard]] std::optional<std::pair<Condition, bool>> stageOf(const std::string& element) const;

    RunningDemo m_demo; ///< Declared first, so that it outlives the engine.
    Keychain m_keychain;
    Document m_document;
    Monitor m_monitor;
    Checker m_checker;
    Rehearser m_rehearser;
    RecentHistory m_history;
    mutable ForecastCache m_forecasts;
    WireColors m_colors;
    Problems m_problems;
    std::map<std::string, std::size_t> m_errors; ///< Indexes into m_problems, by selectionNameOf().
    int m_revision = 0;
    Names m_draftElements;
    std::optional<std::pair<Topology, Topology>> m_compared; ///< The running topology and the draft, as last compared.
    std::map<std::string, CopyStart> m_copies;
    std::map<std::string, bool> m_pending;
    std::map<std::string, std::string> m_siteRevisions; ///< Only the reachable sites.
    QTimer m_refresh;
};

} // namespace redoweave::ui
