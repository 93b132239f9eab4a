#pragma once

#include "engine/api/Client.h"
#include "engine/runtime/wiring/StageGraph.h"

/// Executes the commands for users' messages, on the caller's thread. The graph must not be rewired meanwhile. These
/// block, and throw Error.
namespace redoweave {

void enqueue(StageGraph& graph, const std::filesystem::path& topologyFile, const command::Enqueue& command);
MailboxPage dequeue(StageGraph& graph, const command::Dequeue& command, Time now);
void acknowledge(StageGraph& graph, const command::Acknowledge& command);
QueuePage browse(StageGraph& graph, const command::BrowseQueue& command);

} // namespace redoweave
