#pragma once

namespace redoweave::test {

/// Long enough for a busy machine, in milliseconds. Only a failing test waits for it.
inline constexpr int patience = 60'000;

} // namespace redoweave::test

/// Compares again and again, with the event loop running, until the two are equal or patience ends.
#define SOON(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, patience)
