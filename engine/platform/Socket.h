#pragma once

#include "engine/platform/Poll.h"

/// Unix stream sockets, at paths of any length. Each socket is used by one thread at a time.
namespace redoweave {

/// Listens at `path`, with mode 0600, in place of any file that is there. Throws Error.
Descriptor listenAt(const std::filesystem::path& path);
/// Returns an empty descriptor where nobody listens. Throws Error.
Descriptor connectTo(const std::filesystem::path& path);
/// Never waits. Returns an empty descriptor if no connection is waiting or no descriptor is left.
Descriptor acceptFrom(const Descriptor& listener);
bool peerIsOwnerOrRoot(const Descriptor& socket);

enum class Transfer { Done, Closed, TimedOut };

/// These block, for at most `patience` at a time with no progress. A wait that `cancel` ends counts as Closed.
Transfer sendAll(const Descriptor& socket, std::string_view bytes, Duration patience, const CancelFlag* cancel);
/// `firstWait` limits the wait for the first byte, unless it is negative.
Transfer receiveAll(const Descriptor& socket, std::span<char> into, Duration firstWait, Duration patience,
                    const CancelFlag* cancel);

/// Lets a TCP socket bind a port whose last connections still linger, but not one on which another program listens.
void allowRebinding(int socket);

} // namespace redoweave
