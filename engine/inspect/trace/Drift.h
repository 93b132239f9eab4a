#pragma once

#include "engine/inspect/trace/Mention.h"
#include "engine/inspect/trace/RowMatcher.h"

#include <functional>

namespace redoweave {

/// The change that leads from the row which a kept change left to the one that the source has now. Nothing where they
/// agree, or that cannot be told. `captured` gives what the capture's rules make of an insert.
std::optional<Mention> changeSince(const Mention& kept, const RowPage& source, RowMatcher matcher,
                                   const std::function<Mention(const Mention&)>& captured);

} // namespace redoweave
