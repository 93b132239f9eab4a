#pragma once

#include "engine/api/Client.h"
#include "engine/spi/CutOverTarget.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// A written topology in which the way to `apply` runs in the other direction, with no copy. Its last apply is the new
/// one. It looks at both databases, and throws Error where they cannot play their new parts.
Topology reversalOf(const Topology& written, const std::string& apply);

/// The apply of a reversal that was interrupted after the topology had been saved, or null. Throws Error.
const ApplySpec* unfinishedWayBack(const Topology& written);

/// Has the old database of a move follow the new one. Used by one thread. Calls block, and throw Error.
class Reversal {
public:
    /// Works out how the old database spells its values, and lists what it cannot follow. Changes nothing. `reversed`
    /// is from reversalOf().
    Reversal(const Topology& written, const std::string& apply, Topology reversed, Findings& findings);

    /// Saves the reversed topology, and has the engine take it up. On return, all that is written to the new database
    /// reaches the old one. Gives the new apply's name. `onWait` is as for catchUp().
    std::string carryOut(Client& engine, const std::function<void(const std::vector<std::string>&)>& onWait) const;

private:
    Topology m_reversed;
    std::string m_newNode;
    std::vector<std::string> m_tablesToCopy; ///< Those that only the new database has.
};

} // namespace redoweave
