#include "engine/runtime/control/Channel.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Control.h"
#include "engine/base/notices/Storage.h"

#include <array>

namespace redoweave::control {
namespace {

constexpr std::string_view magic = "RWCS";
constexpr std::uint32_t format = 1;
constexpr std::size_t headerSize = 20;

} // namespace

std::filesystem::path socketPathIn(const std::filesystem::path& folder) {
    return folder / "control.sock";
}

bool Channel::send(std::string_view body) {
    ByteWriter frame;
    frame.raw(magic);
    frame.fixed(format | std::uint64_t{body.size()} << 32U);
    frame.fixed(hashOf(body));
    frame.raw(body);
    m_last = sendAll(m_socket, frame.view(), ioTimeout, m_cancel);
    return m_last == Transfer::Done;
}

std::optional<std::string> Channel::receive(std::size_t longest, std::chrono::milliseconds wait) {
    std::array<char, headerSize> bytes{};
    m_last = receiveAll(m_socket, bytes, wait, ioTimeout, m_cancel);
    if (m_last != Transfer::Done) {
        return std::nullopt;
    }
    ByteReader header({bytes.data(), bytes.size()});
    const bool isFrame = header.raw(magic.size()) == magic;
    const std::uint64_t formatAndLength = header.fixed();
    if (const std::uint64_t theirs = formatAndLength & UINT32_MAX; isFrame && theirs > format) {
        throw Error(notices::formatTooNew(socketPathIn({}), theirs, format));
    }
    const std::uint64_t length = formatAndLength >> 32U;
    if (!isFrame || length > longest) {
        throw Error(notices::controlDamaged());
    }
    std::string body(length, '\0');
    m_last = receiveAll(m_socket, body, ioTimeout, ioTimeout, m_cancel);
    if (m_last != Transfer::Done) {
        return std::nullopt;
    }
    if (hashOf(body) != header.fixed()) {
        throw Error(notices::controlDamaged());
    }
    return body;
}

} // namespace redoweave::control
