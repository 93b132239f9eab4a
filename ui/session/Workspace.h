#pragma once

#include "engine/topology/Groups.h"
#include "ui/document/Document.h"
#include "ui/session/Checker.h"
#include "ui/session/History.h"
#include "ui/session/Keychain.h"
#include "ui/session/Monitor.h"
#include "ui/session/WireColors.h"

#include <QColor>

namespace redoweave {
struct Forecast;
struct TracedChange;
} // namespace redoweave

namespace redoweave::ui {

class Outlook;

struct SwitchState {
    bool on = true;
    bool pending = false; ///< It has been flipped to `on`, and the engine has not yet confirmed.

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

/// The applies and clients that have queued errors, and how many.
std::map<std::string, std::uint64_t> errorCountsIn(const Snapshot& snapshot);

/// All that the panes show and act on: the document, its problems, its engine and its history. Panes know this and
/// not one another.
class Workspace final : public QObject {
    Q_OBJECT

public:
    Workspace();
    ~Workspace() override;

    Document& document() { return m_document; }
    Monitor& monitor() { return m_monitor; }
    [[nodiscard]] const Monitor& monitor() const { return m_monitor; }
    Keychain& keychain() { return m_keychain; }
    Checker& checker() { return m_checker; }
    [[nodiscard]] const Topology& topology() const { return m_document.topology(); }
    [[nodiscard]] const Snapshot& snapshot() const { return m_monitor.snapshot(); }
    /// An element's status, or null. For a group's element, that of its members together.
    template <typename Status>
    [[nodiscard]] const Status* statusOf(std::map<std::string, Status> Snapshot::*statuses,
                                         const std::string& element) const {
        const Status* total = statusIn(m_monitor.totals().*statuses, element);
        return total != nullptr ? total : statusIn(snapshot().*statuses, element);
    }
    /// The engine's names for an element: one for each member, or else its own.
    [[nodiscard]] std::vector<std::string> instancesOf(const std::string& element) const;
    /// What a wire's thresholds are held against: its backlog, or the largest of any member.
    [[nodiscard]] Backlog worstBacklogOf(const std::string& propagation) const;
    [[nodiscard]] const History& history() const { return m_history; }

    /// What to call the topology.
    [[nodiscard]] QString title() const;
    [[nodiscard]] bool isDemo() const { return m_demo.owner != nullptr; }
    RunningDemo exchangeDemo(RunningDemo demo) { return std::exchange(m_demo, std::move(demo)); }

    /// Of the file, the draft, its databases and the running engine; errors first.
    [[nodiscard]] const Problems& problems() const { return m_problems; }
    /// The first error of a node with its captures and applies, or of another element; or null.
    [[nodiscard]] const Problem* errorAt(const std::string& shown) const;
    /// Grows whenever the draft or what is known of its databases may have changed, for panes that work out much.
    [[nodiscard]] int revision() const { return m_revision; }
    /// Of a capture, propagation, apply or client.
    [[nodiscard]] Condition conditionOf(const std::string& element) const;
    /// The seconds that a capture's or an apply's copy still needs, once that can be told.
    [[nodiscard]] std::optional<double> timeLeftOf(const std::string& element) const;
    /// Of a propagation or an apply. Null where there is too little to go on.
    [[nodiscard]] const Forecast* forecastOf(const std::string& element) const;
    [[nodiscard]] QColor colorOf(const std::string& propagation) const;

    /// Whether something may be stored for this element.
    [[nodiscard]] bool hasState(const std::string& element) const;
    /// Whether an engine runs, and does not know this element yet.
    [[nodiscard]] bool isDraft(const std::string& element) const;
    /// The elements that applying the draft would add, remove or restart, as of the last refresh.
    [[nodiscard]] const Names& draftElements() const { return m_draftElements; }
    [[nodiscard]] int draftChanges() const { return static_cast<int>(m_draftElements.size()); }

    [[nodiscard]] SwitchState switchOf(const std::string& element) const;
    /// Asks the engine or the state. For a propagation or schedule that has neither yet, it edits `enabled`.
    void setSwitch(const std::string& element, bool on);
    /// Runs a command, and reports its failure.
    void execute(const Command& command, const std::function<void(const Answer&)>& done = {});

    /// Has `refreshed` come, for a pane whose own state has changed.
    void refreshSoon() { m_refresh.start(0); }
    /// Drops the callbacks of commands under way, since the panes that gave them are about to go, and refreshes.
    void changePanes();

signals:
    /// Anything may have changed. It comes from the event loop, once for many changes and never within one.
    void refreshed();
    void failed(const redoweave::Notice& notice);
    /// Asks for an element's field to be shown, by its key in the file, and one of its rules, steps or handlers.
    void fieldWanted(const std::string& element, const std::string& key, int item = -1);
    void traceWanted(const redoweave::RowQuery& row);
    /// The change whose way is to be lit, or null.
    void traced(const std::shared_ptr<const redoweave::TracedChange>& change);

private:
    /// Where a copy was when it was first seen.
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

    RunningDemo m_demo; ///< First, so that it outlives the engine.
    Keychain m_keychain;
    Document m_document;
    Monitor m_monitor;
    Checker m_checker;
    History m_history;
    std::unique_ptr<Outlook> m_outlook;
    WireColors m_colors;
    Problems m_problems;
    std::map<std::string, std::size_t> m_errors; ///< Indexes of m_problems, by what shows them.
    int m_revision = 0;
    Names m_draftElements;
    std::optional<std::pair<Topology, Topology>> m_compared; ///< What ran, and the draft.
    std::map<std::string, CopyStart> m_copies;
    std::map<std::string, bool> m_pending;
    std::map<std::string, std::string> m_heard; ///< The revision of each site that is reachable.
    QTimer m_refresh;
};

} // namespace redoweave::ui
