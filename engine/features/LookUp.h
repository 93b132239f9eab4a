#pragma once

#include "engine/base/Error.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Spelling.h"

#include <map>

namespace redoweave {

/// Finds the element that a command names. Where there is none, throws `unknown` with the name and the known names.
template <typename Element>
Element& lookUp(std::map<std::string, Element>& elements, const std::string& name, const NoticeKind& unknown) {
    const auto found = elements.find(name);
    if (found == elements.end()) {
        const std::vector<std::string> known = keysOf(elements);
        refuseGroup(name, known);
        throw Error(unknown(name, known.empty() ? "-" : joined(known)));
    }
    return found->second;
}

} // namespace redoweave
