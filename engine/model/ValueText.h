#pragma once

#include "engine/support/Value.h"

#include <string>

namespace redoweave {

/// A value for a message: much like a SQL literal, but cut short.
std::string briefText(const Value& value);

} // namespace redoweave
