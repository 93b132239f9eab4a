#pragma once

#include "engine/api/Client.h"
#include "engine/topology/Topology.h"

/// The beginning and the end of a *move*: a topology in which one database follows one other, until an application has
/// left the second for the first.
namespace redoweave {

/// The address of the kind of database that can read `text`, or else of a file.
Address addressIn(const std::string& text);

/// The topology of a move, with the nodes "old" and "new" and no file.
Topology moveBetween(Address source, Address target);

/// Whether a written topology has two databases, and at most one capture and one apply.
bool isMove(const Topology& written);

/// Drops what applies and cut-overs have put in a node's database, unless an origin of another topology writes there.
/// Returns that as the reason. The node must have no running apply. Blocks, and throws Error.
std::optional<Notice> removeBookkeeping(const Topology& topology, const NodeSpec& node);

/// Ends a move: lets the last changes arrive, takes all but the nodes out of the file, and removes all that was added
/// to both databases. Returns what stands in the way, in which case nothing has changed, or else remarks. With
/// `discard`, it waits for nothing. `onWait` is as for catchUp(). It blocks, throws Error, and can be repeated after
/// any failure.
std::vector<Notice> finishMove(Client& engine, const Topology& written, bool discard,
                               const std::function<void(const std::vector<std::string>&)>& onWait);

} // namespace redoweave
