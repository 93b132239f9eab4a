#pragma once

#include "engine/topology/Topology.h"

#include <map>

namespace redoweave::ui {

/// Which of the series colours each wire has. A wire keeps its own while others come and go, through a rename, and
/// when its removal is undone.
class WireColors {
public:
    /// Gives each new wire the colour that is used least.
    void follow(const std::vector<PropagationSpec>& wires);
    [[nodiscard]] std::optional<std::size_t> indexOf(const std::string& wire) const;

private:
    std::vector<std::string> m_names;
    std::map<std::string, std::size_t> m_indexes; ///< Also of wires that have gone.
};

} // namespace redoweave::ui
