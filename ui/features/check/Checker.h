#pragma once

#include "engine/spi/DatabaseSummary.h"
#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"
#include "ui/session/RemoteTables.h"
#include "ui/session/Worker.h"

#include <QTimer>

#include <atomic>
#include <set>

namespace redoweave::ui {

/// Validates the edited topology, and keeps its problems and its databases' table lists up to date. A small topology's
/// structure is checked synchronously. A large one, and all databases, are checked on a Worker, whose result is dropped
/// if another check was requested meanwhile. Call it on the GUI thread only.
class Checker final : public QObject {
    Q_OBJECT

public:
    Checker();

    void check(const Topology& topology); ///< Does nothing if only positions or notes changed.
    void recheck();                       ///< Checks the databases again, since other programs change them.
    /// Sets the local site (empty for all sites) before the state folder records one. While the local site is unknown,
    /// a topology with sites and a bus may have its databases anywhere, so none is reported missing.
    void chooseSite(const std::string& site);

    /// Whether a database check is scheduled or running.
    [[nodiscard]] bool isBusy() const { return m_finished != m_round; }
    [[nodiscard]] Problems problems() const;
    [[nodiscard]] const Problems& databaseProblems() const { return m_result.problems; }
    /// A node's tables. Null for a relay, or a database that is missing or unreadable. A group gives one member's
    /// tables, and a node on another site gives what that site last reported.
    [[nodiscard]] const DatabaseSummary* databaseOf(const std::string& node) const;
    /// Whether `node` is a single database that the check opened on this machine.
    [[nodiscard]] bool hasOpened(const std::string& node) const { return m_result.opened.contains(node); }
    /// Whether `node`, or a member of it, may be on another machine.
    [[nodiscard]] bool isElsewhere(const std::string& node) const { return m_result.elsewhere.contains(node); }
    /// A second worker, for slow database and file work that must not delay the checks.
    Worker& slowWorker() { return m_slowWorker; }

signals:
    void updated();

private:
    struct CheckResult {
        Problems structure;
        Problems problems;
        std::map<std::string, DatabaseSummary> databases;
        std::set<std::string> opened;
        std::set<std::string> elsewhere;
    };

    void startRound();
    CheckResult examine(Topology written, const std::optional<std::string>& chosen);

    Topology m_topology;
    std::optional<std::string> m_chosenSite;
    RemoteTables m_remote; ///< Used only by the worker.
    Problems m_structure;
    CheckResult m_result;
    std::atomic<int> m_round = 0;
    int m_finished = 0;
    QTimer m_delay;
    QTimer m_retry; ///< Runs while a server is out of reach.
    Worker m_worker;
    Worker m_slowWorker;
};

} // namespace redoweave::ui
