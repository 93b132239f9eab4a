#pragma once

#include <string>

namespace redoweave {

/// Applies the difference between `before` and `after`, both from formatTopology(), to the user's text `typed`, with
/// minimal edits that keep its comments and layout. An odd layout can defeat it, so parse the result to check it.
std::string patched(const std::string& typed, const std::string& before, const std::string& after);

} // namespace redoweave
