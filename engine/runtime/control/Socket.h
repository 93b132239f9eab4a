#pragma once

#include "engine/platform/File.h"

#include <chrono>
#include <optional>

/// The control socket of a state folder, and the frames that cross it.
///
/// A frame is the four bytes "RWCS", then the format (4 bytes), the body's length (4) and its XXH3 (8), all
/// little-endian, then the body.
namespace redoweave::control {

/// How long one side waits for something that the other should send at once.
inline constexpr std::chrono::milliseconds ioTimeout = std::chrono::seconds(10);
inline constexpr std::chrono::milliseconds noTimeout{-1};

std::filesystem::path socketPathIn(const std::filesystem::path& folder);

/// Listens on the folder's socket. Replaces any existing one, so the caller must hold the engine lock. Throws Error.
Descriptor listenIn(const std::filesystem::path& folder);

/// Connects to the folder's socket. Returns an empty descriptor where nobody listens. Throws Error.
Descriptor connectIn(const std::filesystem::path& folder);

/// Sends and receives frames on one end of a connection. Calls block. One thread at a time.
class Channel {
public:
    /// Why a frame did not get through. After any of these the channel is of no further use.
    enum class Break { Closed, TimedOut };

    /// Every wait ends, as if the peer had closed, once the descriptor `cancel` is readable.
    explicit Channel(Descriptor socket, int cancel = -1) : m_socket(std::move(socket)), m_cancel(cancel) {}

    bool send(std::string_view body);

    /// The next frame's body, or nothing, with the reason in lastBreak(). `wait` limits the wait for the first byte.
    /// Throws Error for a frame that is damaged, longer than `longest`, or of a newer format.
    std::optional<std::string> receive(std::size_t longest, std::chrono::milliseconds wait);

    [[nodiscard]] Break lastBreak() const { return m_break; }

private:
    bool fill(std::span<char> into, std::chrono::milliseconds wait);
    bool await(short event, std::chrono::milliseconds wait);

    Descriptor m_socket;
    int m_cancel;
    Break m_break = Break::Closed;
};

} // namespace redoweave::control
