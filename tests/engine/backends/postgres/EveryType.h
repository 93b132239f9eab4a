#pragma once

namespace redoweave::test {

/// Creates `t` and `seed`, with no key and awkward values of many types.
extern const char* const everyType;

} // namespace redoweave::test
