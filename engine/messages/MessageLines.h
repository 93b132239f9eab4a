#pragma once

#include "engine/messages/Folders.h"

/// Users' messages as JSON Lines: see docs/messages.md.
namespace redoweave {

/// Adds what one line stands for to the sink's open transaction. Throws Error, also for what `queue` does not take.
void readMessageLine(std::string_view line, const QueueSpec& queue, const Folders& folders, ChangeSink& sink);

/// The line for an LCR or a message. Reading it gives the same again, except that no user can enqueue a schema change.
std::string lineOf(const Lcr& lcr);

/// The same for people: no more than `longest` bytes of it, and quick for a message of any size.
std::string beginningOfLine(const Lcr& lcr, std::size_t longest);

} // namespace redoweave
