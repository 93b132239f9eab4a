#include "engine/runtime/Plan.h"

#include "engine/runtime/Wiring.h"
#include "engine/topology/Groups.h"

namespace redoweave {

std::vector<std::string> changedElements(const Topology& before, const Topology& after) {
    const std::set<std::string> names = differences(Wiring(expanded(before)), Wiring(expanded(after)));
    return {names.begin(), names.end()};
}

} // namespace redoweave
