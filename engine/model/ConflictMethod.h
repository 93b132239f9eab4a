#pragma once

#include <cstdint>

namespace redoweave {

/// How a handler resolves a conflict. The numbers are stored.
enum class ConflictMethod : std::uint8_t { Overwrite, Discard, Maximum, Minimum, Additive };

} // namespace redoweave
