#include "engine/runtime/wiring/ChangedElements.h"

#include "engine/runtime/wiring/Wiring.h"
#include "engine/topology/Groups.h"
#include "engine/topology/StoredNames.h"

namespace redoweave {

std::vector<std::string> changedElements(const Topology& before, const Topology& after) {
    const Topology now = expanded(after);
    std::set<std::string> changed = differences(Wiring(asStored(before)), Wiring(asStored(after)));
    changed.merge(renamedBetween(expanded(before), now));
    const StoredNames oldNames(before);
    const StoredNames newNames(after);
    std::set<std::string> names;
    for (const std::string& stored : changed) {
        names.insert((isStoredName(now, stored) ? newNames : oldNames).shown(stored));
    }
    return {names.begin(), names.end()};
}

} // namespace redoweave
