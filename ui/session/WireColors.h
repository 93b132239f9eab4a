#pragma once

#include "engine/topology/Topology.h"

#include <map>

namespace redoweave::ui {

/// Assigns a series colour to each wire. A wire keeps its colour when others are added or removed, when it is renamed,
/// and when its removal is undone.
class WireColors {
public:
    /// Call after each edit. A new wire gets the least used colour.
    void follow(const std::vector<PropagationSpec>& wires);
    [[nodiscard]] std::optional<std::size_t> indexOf(const std::string& wire) const;

private:
    std::vector<std::string> m_names;
    std::map<std::string, std::size_t> m_indexes; ///< Includes removed wires, for undo.
};

} // namespace redoweave::ui
