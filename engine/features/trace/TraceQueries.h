#pragma once

#include "engine/api/Client.h"
#include "engine/api/ErrorCommands.h"
#include "engine/features/trace/RowEvent.h"
#include "engine/features/trace/TraceCommands.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

/// Runs and caches one trace's queries to the elements on a row's routes, on any site. Conditions come from a snapshot
/// taken at construction. `client` must outlive this object. Calls block. One thread at a time.
class TraceQueries {
public:
    struct QueriedStanding : StreamProgress {
        std::optional<Notice> failure;               ///< Why the element could not be asked.
        std::vector<std::vector<ElementRules>> ways; ///< The route's parsed rules, for each of `eras`.
    };

    explicit TraceQueries(Client& client) : m_client(client), m_snapshot(client.snapshot()) {}

    [[nodiscard]] Client& client() const { return m_client; }
    /// How far a queue or an apply has come in a capture's stream. An Error is stored in `failure`, not thrown.
    const QueriedStanding& standingOf(const std::string& element, const std::string& capture);
    /// The distinct failures of the standingOf() calls so far.
    [[nodiscard]] std::vector<Notice> failures() const;
    /// The condition of a capture, a propagation or an apply, as it concerns one origin's changes.
    [[nodiscard]] Condition conditionOf(const std::string& element, const std::string& origin) const;
    /// Why a capture, a propagation or an apply has not taken a change yet.
    [[nodiscard]] std::vector<Notice> reasonsToWait(const std::string& element, const std::string& origin) const;
    /// The conflicts on record that a change met at an apply: one for each handler that decided.
    std::vector<ResolvedConflict> conflictsOf(const std::string& apply, const std::string& origin, Scn scn,
                                              const ChangeDetail& change);
    /// Whether a copied row is among the changes of an entry in the error queue.
    bool holds(const QueuedError& error, const ChangeDetail& change);

private:
    Client& m_client;
    Snapshot m_snapshot;
    std::map<std::pair<std::string, std::string>, QueriedStanding> m_standings;
    std::map<std::string, std::vector<ResolvedConflict>> m_conflicts;
};

} // namespace redoweave
