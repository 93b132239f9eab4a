#pragma once

#include "engine/runtime/Client.h"

#include <filesystem>
#include <memory>

namespace redoweave::control {

/// A client of the engine that now serves this topology's control socket, or null. It stays with that one run of the
/// engine, since barriers and event numbers mean nothing to the next. Throws Error.
std::unique_ptr<Client> connectToEngine(const std::filesystem::path& topologyFile);

/// Whether a command is about a barrier, which only one run of an engine knows and which it answers at once.
bool concernsBarrier(const Command& command);

} // namespace redoweave::control
