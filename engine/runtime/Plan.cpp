#include "engine/runtime/Plan.h"

#include "engine/runtime/Wiring.h"

namespace redoweave {

std::vector<std::string> changedElements(const Topology& before, const Topology& after) {
    const std::set<std::string> names = differences(Wiring(before), Wiring(after));
    return {names.begin(), names.end()};
}

} // namespace redoweave
