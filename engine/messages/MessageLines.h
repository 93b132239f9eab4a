#pragma once

#include "engine/messages/MessageDirectories.h"

/// Converts between LCRs or users' messages and JSON Lines (docs/messages.md).
namespace redoweave {

/// Parses one line into the sink's open transaction, reading the file that it may name. Throws Error, also for a
/// payload type that `queue` does not accept.
void readMessageLine(std::string_view line, const QueueSpec& queue, const MessageDirectories& folders,
                     ChangeSink& sink);

/// The line for an LCR or a message. Reading it gives the same again, except that no user can enqueue a schema change.
std::string lineOf(const Lcr& lcr);

/// The first `longest` bytes of lineOf(), for display. It is quick for a message of any size.
std::string beginningOfLine(const Lcr& lcr, std::size_t longest);

} // namespace redoweave
