#pragma once

#include "engine/runtime/Client.h"

namespace redoweave {

/// The element that a command is for, by which its site is found. Empty where it is for no one element.
std::string elementOf(const Command& command);

/// Whether a command may cross the bus. The others work with files on the machine where they are given.
bool travels(const Command& command);

} // namespace redoweave
