#pragma once

namespace redoweave::test {

/// Long enough for a busy machine, in milliseconds. Only a failing test waits for it.
inline constexpr int patience = 60'000;

} // namespace redoweave::test
