#pragma once

#include "engine/runtime/Client.h"

/// What the frames on the control socket hold, as JSON. The engine speaks first, with a Greeting; after that each
/// Request gets one Reply.
namespace redoweave::control {

struct Greeting {
    std::uint64_t run = 0; ///< Differs for each start of an engine.
};

/// A command, or nothing to ask for a snapshot.
using Request = std::optional<Command>;

/// A Notice is the Error that the request met.
using Reply = std::variant<Greeting, Snapshot, Answer, Notice>;

/// Bytes that are not UTF-8 arrive as U+FFFD.
std::string encode(const Request& request);
std::string encode(const Reply& reply);

/// Both throw notices::controlDamaged.
Request decodeRequest(std::string_view text);
Reply decodeReply(std::string_view text);

} // namespace redoweave::control
