#pragma once

#include <cstdint>

namespace redoweave {

/// How a conflict handler resolves a conflict between an incoming change and the target's row. The numbers are stored.
enum class ConflictMethod : std::uint8_t { Overwrite, Discard, Maximum, Minimum, Additive };

} // namespace redoweave
