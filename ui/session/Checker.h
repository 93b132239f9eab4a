#pragma once

#include "engine/database/Probe.h"
#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"
#include "ui/session/RemoteTables.h"
#include "ui/session/Worker.h"

#include <QTimer>

#include <atomic>
#include <set>

namespace redoweave::ui {

/// Keeps a topology's problems and its databases' tables up to date. A small structure is checked at once. A
/// large one, and the databases, are left to a worker, whose result is dropped when the topology has changed meanwhile.
class Checker final : public QObject {
    Q_OBJECT

public:
    Checker();

    /// Does nothing when only positions or notes have changed.
    void check(const Topology& topology);
    /// Looks at the databases again, as other programs change them.
    void recheck();
    /// Says which site is here, or with an empty one that all are, before the state folder does. Until one of them
    /// has, a topology with sites and a bus may have its databases anywhere, and none is reported missing.
    void chooseSite(const std::string& site);

    /// Whether a look at the databases is still to come.
    [[nodiscard]] bool isBusy() const { return m_finished != m_round; }
    [[nodiscard]] Problems problems() const;
    [[nodiscard]] const Problems& databaseProblems() const { return m_findings.problems; }
    /// Null for a relay, and for a database that is missing or cannot be read. A group has one member's, and a node on
    /// another site what that site has told.
    [[nodiscard]] const DatabaseSummary* databaseOf(const std::string& node) const;
    /// Whether it is one database, which has been opened on this machine.
    [[nodiscard]] bool hasOpened(const std::string& node) const { return m_findings.opened.contains(node); }
    /// Whether it may be on another machine, as may each of its members.
    [[nodiscard]] bool isElsewhere(const std::string& node) const { return m_findings.elsewhere.contains(node); }
    /// For longer looks at the databases, which must not hold up the checks.
    Worker& counter() { return m_counter; }

signals:
    void updated();

private:
    struct Findings {
        Problems structure;
        Problems problems;
        std::map<std::string, DatabaseSummary> databases;
        std::set<std::string> opened;
        std::set<std::string> elsewhere;
    };

    Findings examine(Topology written, const std::optional<std::string>& chosen);

    Topology m_topology;
    std::optional<std::string> m_chosenSite;
    RemoteTables m_remote; ///< Used only by the worker.
    Problems m_structure;
    Findings m_findings;
    std::atomic<int> m_round = 0;
    int m_finished = 0;
    QTimer m_delay;
    QTimer m_retry; ///< Runs while a server is out of reach.
    Worker m_worker;
    Worker m_counter;
};

} // namespace redoweave::ui
