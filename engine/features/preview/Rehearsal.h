#pragma once

#include "engine/api/Client.h"
#include "engine/features/preview/ReplayCommands.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

/// A route that runs, and whose rules an edit changes.
struct EditedRoute {
    std::string capture;
    std::string origin;
    std::string apply;
    std::vector<ElementRules> running;
    std::vector<ElementRules> edited;

    bool operator==(const EditedRoute&) const = default;
};

/// Both topologies are as written or expanded. The result has the running one's names.
std::vector<EditedRoute> editedRoutes(const Topology& running, const Topology& edited);

/// What an edit would do to one of the origin's tables at the target, once that has been copied or rewritten.
struct RehearsedTable {
    std::string table;
    std::vector<Notice> differences; ///< Between the running rules and the edited ones.
    std::uint64_t added = 0;
    std::uint64_t removed = 0;
    std::uint64_t rewritten = 0;
};

struct Rehearsal {
    static constexpr Duration span = std::chrono::hours(1);

    std::string origin;
    std::string apply;
    std::vector<RehearsedTable> tables;
    bool counted = true;                  ///< False if the counts of rows are lower bounds.
    std::optional<ReplayCounts> replayed; ///< For the changes of the last `span`. It has a `next` if it was given up.
    std::vector<Notice> remarks;          ///< Why rows were not counted, or changes not replayed.
};

/// Replays the archive through `client`, and reads the origin's changed tables on the caller's thread. It changes
/// nothing. `running` is expanded. `giveUp` may be null.
Rehearsal rehearse(Client& client, const Topology& running, const EditedRoute& route,
                   const std::function<bool()>& giveUp);

} // namespace redoweave
