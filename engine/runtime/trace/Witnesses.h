#pragma once

#include "engine/inspect/trace/Mention.h"
#include "engine/runtime/Client.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

/// Asks the elements on a row's way what they know, on whatever site they are, and each of them once.
class Witnesses {
public:
    struct Standing : StreamStanding {
        std::optional<Notice> failure;               ///< Why it could not be asked.
        std::vector<std::vector<ElementRules>> ways; ///< For each of the eras.
    };

    explicit Witnesses(Client& client) : m_client(client), m_snapshot(client.snapshot()) {}

    [[nodiscard]] Client& client() const { return m_client; }
    /// Of a queue or an apply.
    const Standing& standingOf(const std::string& element, const std::string& capture);
    /// Why some of those could not be asked.
    [[nodiscard]] std::vector<Notice> failures() const;
    /// Of a capture, a propagation or an apply, as far as one origin's changes are concerned.
    [[nodiscard]] Condition conditionOf(const std::string& element, const std::string& origin) const;
    /// Why such an element has not taken a change yet.
    [[nodiscard]] std::vector<Notice> reasonsToWait(const std::string& element, const std::string& origin) const;
    /// The conflicts on record that a change met at an apply: one for each handler that decided.
    std::vector<ResolvedConflict> conflictsOf(const std::string& apply, const std::string& origin, Scn scn,
                                              const ChangeDetail& change);
    /// Whether a row is among those of a copy that are in the error queue.
    bool holds(const QueuedError& error, const ChangeDetail& change);

private:
    Client& m_client;
    Snapshot m_snapshot;
    std::map<std::pair<std::string, std::string>, Standing> m_standings;
    std::map<std::string, std::vector<ResolvedConflict>> m_conflicts;
};

} // namespace redoweave
