#pragma once

#include "engine/platform/Socket.h"

#include <chrono>
#include <optional>

/// The control socket of a state folder, and the frames that cross it.
///
/// A frame is the four bytes "RWCS", then the format (4 bytes), the body's length (4) and its XXH3 (8), all
/// little-endian, then the body. A stream needs frames: a packet socket could not carry a reply larger than its buffer.
namespace redoweave::control {

/// How long one side waits for something that the other should send at once.
inline constexpr std::chrono::milliseconds ioTimeout = std::chrono::seconds(10);
inline constexpr std::chrono::milliseconds noTimeout{-1};

std::filesystem::path socketPathIn(const std::filesystem::path& folder);

/// Sends and receives frames on one end of a connection. Calls block. One thread at a time. After a frame has failed
/// to get through, the channel is of no further use.
class Channel {
public:
    /// Every wait ends, as if the peer had closed, once `cancel` is raised.
    explicit Channel(Descriptor socket, const CancelFlag* cancel = nullptr)
        : m_socket(std::move(socket)), m_cancel(cancel) {}

    bool send(std::string_view body);

    /// The next frame's body, or nothing if the peer closed or timedOut(). `wait` limits the wait for the first byte.
    /// Throws Error for a frame that is damaged, longer than `longest`, or of a newer format.
    std::optional<std::string> receive(std::size_t longest, std::chrono::milliseconds wait);

    [[nodiscard]] bool timedOut() const { return m_last == Transfer::TimedOut; }

private:
    Descriptor m_socket;
    const CancelFlag* m_cancel;
    Transfer m_last = Transfer::Done;
};

} // namespace redoweave::control
