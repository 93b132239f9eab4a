#pragma once

#include "engine/api/Client.h"

/// The JSON messages of the control socket, which sites also use for commands and status on a bus. On the socket the
/// engine speaks first, with a Greeting; after that each ControlRequest gets one ControlReply.
namespace redoweave::control {

struct Greeting {
    std::uint64_t run = 0; ///< Differs for each start of an engine.

    void fields(auto& field) { field("run", run); }
};

/// A command, or nothing to ask for a snapshot.
using ControlRequest = std::optional<Command>;

/// A Notice means that the request failed with that Error. A type's index is its kind on the wire.
using ControlReply = std::variant<Greeting, Snapshot, Answer, Notice>;

/// Bytes that are not UTF-8 arrive as U+FFFD.
std::string encode(const ControlRequest& request);
std::string encode(const ControlReply& reply);

/// Both throw notices::controlDamaged.
ControlRequest decodeRequest(std::string_view text);
ControlReply decodeReply(std::string_view text);

} // namespace redoweave::control
