#pragma once

#include <string>

namespace redoweave {

/// A topology as it was `typed`, with the fewest edits that make it say `after` where it said `before`. Those two are
/// as formatTopology() writes them. An odd layout can defeat it, so read the result back.
std::string revised(const std::string& typed, const std::string& before, const std::string& after);

} // namespace redoweave
