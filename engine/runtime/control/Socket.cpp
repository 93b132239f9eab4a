#include "engine/runtime/control/Socket.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Control.h"
#include "engine/base/notices/Storage.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>

namespace redoweave::control {
namespace {

constexpr std::string_view magic = "RWCS";
constexpr std::uint32_t format = 1;
constexpr std::size_t headerSize = 20;

/// A socket address, which holds about 100 bytes. A longer path is reached through an open descriptor of its folder.
class Address {
public:
    explicit Address(const std::filesystem::path& folder) {
        std::string path = socketPathIn(folder);
        if (path.size() >= sizeof m_address.sun_path) {
            m_folder = Descriptor(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
            path = socketPathIn("/proc/self/fd/" + std::to_string(m_folder.get()));
        }
        m_address.sun_family = AF_UNIX;
        path.copy(m_address.sun_path, sizeof m_address.sun_path - 1);
    }

    [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&m_address); }

private:
    Descriptor m_folder;
    sockaddr_un m_address{};
};

Descriptor newSocket(const std::filesystem::path& folder) {
    Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!socket) {
        throwFileError(socketPathIn(folder));
    }
    return socket;
}

void appendNumber(std::string& bytes, std::uint64_t number, int width) {
    for (; width > 0; --width, number >>= 8U) {
        bytes += static_cast<char>(number & 0xffU);
    }
}

std::uint64_t numberIn(std::string_view bytes) {
    std::uint64_t number = 0;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
        number = number << 8U | static_cast<unsigned char>(*byte);
    }
    return number;
}

} // namespace

std::filesystem::path socketPathIn(const std::filesystem::path& folder) {
    return folder / "control.sock";
}

Descriptor listenIn(const std::filesystem::path& folder) {
    const std::filesystem::path path = socketPathIn(folder);
    const Address address(folder);
    Descriptor socket = newSocket(folder);
    ::unlink(path.c_str());
    // Nobody can connect before listen(), so the permissions are narrowed in time.
    if (::bind(socket.get(), address.get(), sizeof(sockaddr_un)) != 0 || ::chmod(path.c_str(), 0600) != 0 ||
        ::listen(socket.get(), SOMAXCONN) != 0) {
        throwFileError(path);
    }
    return socket;
}

Descriptor connectIn(const std::filesystem::path& folder) {
    const Address address(folder);
    Descriptor socket = newSocket(folder);
    if (::connect(socket.get(), address.get(), sizeof(sockaddr_un)) == 0) {
        return socket;
    }
    if (errno != ENOENT && errno != ECONNREFUSED && errno != ENOTDIR) {
        throwFileError(socketPathIn(folder));
    }
    return {};
}

bool Channel::send(std::string_view body) {
    std::string frame(magic);
    appendNumber(frame, format, 4);
    appendNumber(frame, body.size(), 4);
    appendNumber(frame, XXH3_64bits(body.data(), body.size()), 8);
    frame += body;
    m_break = Break::Closed;
    for (std::string_view rest = frame; !rest.empty();) {
        // Sending comes before waiting, so that a server which is stopping still answers the command that it ran.
        const ssize_t sent = ::send(m_socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0) {
            rest.remove_prefix(static_cast<std::size_t>(sent));
        } else if ((errno != EAGAIN && errno != EINTR) || !await(POLLOUT, ioTimeout)) {
            return false;
        }
    }
    return true;
}

std::optional<std::string> Channel::receive(std::size_t longest, std::chrono::milliseconds wait) {
    m_break = Break::Closed;
    std::array<char, headerSize> bytes{};
    if (!fill(bytes, wait)) {
        return std::nullopt;
    }
    const std::string_view header(bytes.data(), bytes.size());
    if (const auto theirs = numberIn(header.substr(4, 4)); header.starts_with(magic) && theirs > format) {
        throw Error(notices::formatTooNew(socketPathIn({}), theirs, format));
    }
    const std::uint64_t length = numberIn(header.substr(8, 4));
    if (!header.starts_with(magic) || length > longest) {
        throw Error(notices::controlDamaged());
    }
    std::string body(length, '\0');
    if (!fill(body, ioTimeout)) {
        return std::nullopt;
    }
    if (XXH3_64bits(body.data(), body.size()) != numberIn(header.substr(12))) {
        throw Error(notices::controlDamaged());
    }
    return body;
}

bool Channel::fill(std::span<char> into, std::chrono::milliseconds wait) {
    for (; !into.empty(); wait = ioTimeout) {
        if (!await(POLLIN, wait)) {
            return false;
        }
        const ssize_t got = ::recv(m_socket.get(), into.data(), into.size(), MSG_DONTWAIT);
        if (got > 0) {
            into = into.subspan(static_cast<std::size_t>(got));
        } else if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
            return false;
        }
    }
    return true;
}

bool Channel::await(short event, std::chrono::milliseconds wait) {
    std::array<pollfd, 2> watched{{{m_socket.get(), event, 0}, {m_cancel, POLLIN, 0}}};
    int ready = 0;
    do {
        ready = ::poll(watched.data(), watched.size(), static_cast<int>(wait.count()));
    } while (ready < 0 && errno == EINTR);
    if (ready == 0) {
        m_break = Break::TimedOut;
    }
    return ready > 0 && watched[1].revents == 0;
}

} // namespace redoweave::control
