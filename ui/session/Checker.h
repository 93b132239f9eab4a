#pragma once

#include "engine/database/Probe.h"
#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"
#include "ui/session/Worker.h"

#include <QTimer>

#include <atomic>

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

    /// Whether a look at the databases is still to come.
    [[nodiscard]] bool isBusy() const { return m_finished != m_round; }
    [[nodiscard]] Problems problems() const;
    [[nodiscard]] const Problems& databaseProblems() const { return m_findings.problems; }
    /// Null for a relay, and for a database that is missing or cannot be read.
    [[nodiscard]] const DatabaseSummary* databaseOf(const std::string& node) const;
    /// For longer looks at the databases, which must not hold up the checks.
    Worker& counter() { return m_counter; }

signals:
    void updated();

private:
    struct Findings {
        Problems structure;
        Problems problems;
        std::map<std::string, DatabaseSummary> databases;
    };

    static Findings examine(Topology topology);

    Topology m_topology;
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
