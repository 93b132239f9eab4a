#pragma once

#include "engine/runtime/Client.h"
#include "engine/runtime/Network.h"

/// The commands that concern users' messages. They throw Error.
namespace redoweave {

void enqueue(Network& network, const std::filesystem::path& topologyFile, const command::Enqueue& command);
Mail dequeue(Network& network, const command::Dequeue& command, Time now);
void acknowledge(Network& network, const command::Acknowledge& command);
QueuePage browse(Network& network, const command::BrowseQueue& command);

} // namespace redoweave
