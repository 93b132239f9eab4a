#include "ui/session/WireColors.h"

#include "ui/theme/Theme.h"

#include <algorithm>
#include <array>
#include <set>

namespace redoweave::ui {

void WireColors::follow(const std::vector<PropagationSpec>& wires) {
    const std::set<std::string> known(m_names.begin(), m_names.end());
    std::array<int, seriesCount> uses{};
    for (const PropagationSpec& wire : wires) {
        if (known.contains(wire.name)) {
            ++uses.at(m_indexes.at(wire.name));
        }
    }
    for (std::size_t place = 0; place < wires.size(); ++place) {
        if (const PropagationSpec& wire = wires[place]; !known.contains(wire.name)) {
            const bool renamed = wires.size() == m_names.size() && named(wires, m_names[place]) == nullptr;
            const std::optional<std::size_t> earlier = indexOf(renamed ? m_names[place] : wire.name);
            const auto least = static_cast<std::size_t>(std::ranges::min_element(uses) - uses.begin());
            const std::size_t index = earlier && (renamed || uses.at(*earlier) == uses.at(least)) ? *earlier : least;
            m_indexes[wire.name] = index;
            ++uses.at(index);
        }
    }
    m_names = mapEach(wires, &PropagationSpec::name);
}

std::optional<std::size_t> WireColors::indexOf(const std::string& wire) const {
    const auto found = m_indexes.find(wire);
    return found != m_indexes.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace redoweave::ui
