#pragma once

#include "engine/model/Chunk.h"
#include "engine/topology/Topology.h"

/// Checks messages against the payload type that a queue accepts.
namespace redoweave {

/// "lcr", "json", "text", "bytes" or "file".
const char* payloadNameOf(const Lcr& lcr);

/// Throws Error unless a queue of this type accepts the LCR. A JSON queue accepts text too, as a JSON string.
void requirePayload(const Lcr& lcr, const std::string& queue, PayloadType type);
void requirePayloads(const Chunk& chunk, const std::string& queue, PayloadType type);

} // namespace redoweave
