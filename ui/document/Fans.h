#pragma once

#include "engine/topology/Topology.h"

namespace redoweave::ui {

/// Nodes that are wired to one node, their *hub*, in the same direction, and to no other.
struct Fan {
    std::string hub;
    bool sends = false;    ///< They have wires to the hub.
    bool receives = false; ///< They have wires from it.
    std::vector<std::string> members;
    std::vector<std::string> wires;
};

/// Those with two members at least. A node with a further queue or a client is in none.
std::vector<Fan> fansOf(const Topology& topology);

} // namespace redoweave::ui
