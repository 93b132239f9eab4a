#pragma once

#include "engine/database/sqlite/Probe.h"
#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"
#include "ui/session/Worker.h"

#include <QTimer>

namespace redoweave::ui {

/// Keeps a topology's problems and its databases' tables up to date. The structure is checked at once, and the
/// databases by a worker, whose result is dropped when the topology has changed meanwhile.
class Checker final : public QObject {
    Q_OBJECT

public:
    Checker();

    /// Does nothing when only positions or notes have changed.
    void check(const Topology& topology);
    /// Looks at the databases again, as other programs change them.
    void recheck();

    [[nodiscard]] Problems problems() const;
    /// Null for a relay, and for a file that is missing or cannot be read.
    [[nodiscard]] const sqlite::DatabaseSummary* databaseOf(const std::string& node) const;

signals:
    void updated();

private:
    struct Findings {
        Problems problems;
        std::map<std::string, sqlite::DatabaseSummary> databases;
    };

    static Findings examine(Topology topology);

    Topology m_topology;
    Problems m_structure;
    Findings m_findings;
    int m_round = 0;
    QTimer m_delay;
    Worker m_worker;
};

} // namespace redoweave::ui
