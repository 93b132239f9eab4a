#pragma once

#include "engine/api/Client.h"

#include <filesystem>
#include <memory>

namespace redoweave::control {

/// Connects to the engine that serves this topology's control socket, or returns null. The thread-safe client stays
/// with that run of the engine, since barrier and event numbers do not survive a restart. Blocks and throws Error.
std::unique_ptr<Client> connectToEngine(const std::filesystem::path& topologyFile);

} // namespace redoweave::control
