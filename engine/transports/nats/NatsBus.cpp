#include "engine/transports/nats/NatsBus.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/transports/nats/LineMeter.h"
#include "engine/transports/nats/NatsNotices.h"
#include "engine/transports/nats/Subjects.h"

#include <utility>

namespace redoweave::nats {
namespace {

/// How long a message in parts may stand still before it is given up.
constexpr Duration longestStall = 30s;

std::size_t longestPart(const BusSocket& socket, std::size_t window) {
    return std::min(LineMeter::frameFor(window, window), socket.longestMessage()) - wire::frameOverhead;
}

} // namespace

NatsBus::NatsBus(BusSpec bus, std::string site, Listener listener)
    : m_bus(std::move(bus)), m_site(std::move(site)), m_listener(std::move(listener)),
      m_connection(BusConnection::of(m_bus, m_site)), m_task([this] { return receive(); }) {
    m_signal->forwardTo(m_task.waker());
    m_connection->watch(m_signal);
    m_signal->raise();
}

std::shared_ptr<BusSocket> NatsBus::attached() {
    const std::scoped_lock lock(m_mutex);
    std::shared_ptr<BusSocket> socket = m_connection->socket();
    // A refusal is forgotten after a while, and the subscription tried again: the permissions may have been mended.
    const bool retries = socket && socket->refusal(BusSocket::Traffic::Calls) && Steady::now() - m_subscribedAt > 1min;
    if (std::exchange(m_socket, socket) != socket || retries) {
        m_inbox.reset();
        if (socket) {
            socket->forgetRefusal(BusSocket::Traffic::Calls);
            m_inbox = socket->subscribe(callSubject(m_bus, {}, m_site), m_signal, longestMessage);
            m_subscribedAt = Steady::now();
        }
    }
    return socket;
}

std::optional<Notice> NatsBus::trouble() const {
    const std::shared_ptr<BusSocket> socket = m_connection->socket();
    return socket ? socket->refusal(BusSocket::Traffic::Calls) : m_connection->trouble();
}

bool NatsBus::send(const std::string& site, std::string_view bytes, const std::stop_token& stop) {
    const std::shared_ptr<BusSocket> socket = attached();
    if (!socket) {
        return false;
    }
    const CallId id{site, randomId()};
    const std::string whole = wire::compressedCall(bytes);
    if (whole.size() <= longestPart(*socket, 0)) {
        socket->publish(callSubject(m_bus, m_site, site),
                        encode(wire::CallPart{false, id.second, whole.size(), 0, whole}));
        return true;
    }
    std::unique_lock lock(m_mutex);
    Outgoing& outgoing = m_outgoing[id];
    lock.unlock();
    const bool arrived = sendParts(id, whole, outgoing, stop);
    lock.lock();
    m_outgoing.erase(id);
    return arrived;
}

bool NatsBus::sendParts(const CallId& id, std::string_view whole, Outgoing& outgoing, const std::stop_token& stop) {
    LineMeter meter;
    std::shared_ptr<BusSocket> socket;
    std::size_t sent = 0;
    std::size_t received = 0;
    Steady::time_point movedAt = Steady::now();
    for (Steady::time_point triedAt = movedAt; received < whole.size();) {
        const Steady::time_point now = Steady::now();
        if (stop.stop_requested() || now - movedAt > longestStall) {
            return false;
        }
        if (const auto present = attached(); present && (present != socket || now - triedAt > 8s)) {
            meter.resume(present->roundTrip(), now);
            socket = present;
            sent = received;
            triedAt = now;
        }
        while (socket && sent < whole.size() && sent < received + meter.window(now)) {
            const std::string part(whole.substr(sent, longestPart(*socket, meter.window(now))));
            socket->publish(callSubject(m_bus, m_site, id.first),
                            encode(wire::CallPart{false, id.second, whole.size(), sent, part}));
            sent += part.size();
        }
        outgoing.receipt.wait(100ms);
        const std::scoped_lock lock(m_mutex);
        if (outgoing.received > received) {
            meter.count(outgoing.received - received, Steady::now());
            received = outgoing.received;
            sent = std::max(sent, received);
            movedAt = triedAt = Steady::now();
        }
    }
    return true;
}

Duration NatsBus::receive() {
    attached();
    std::unique_lock lock(m_mutex);
    const std::shared_ptr<Inbox> inbox = m_inbox;
    lock.unlock();
    constexpr int mostAtOnce = 64;
    for (int i = 0; inbox && i < mostAtOnce; ++i) {
        const std::optional<Delivery> delivery = inbox->take();
        if (!delivery) {
            break;
        }
        // No call has a reply subject. A message that JetStream passes on has, and may bear any subject.
        if (const std::string from = callerIn(delivery->subject); !from.empty() && delivery->replyTo.empty()) {
            try {
                wire::CallPart part = wire::decodeCallPart(delivery->bytes, from);
                m_connection->noteHeard(from);
                take(from, std::move(part));
            } catch (const std::exception& exception) {
                if (const Notice notice = noticeOf(exception); !notices::frameRefused.matches(notice)) {
                    m_connection->noteHeard(from, notice);
                }
            }
        }
        if (i + 1 == mostAtOnce) {
            return Duration(0);
        }
    }
    std::erase_if(m_incoming, [](const auto& call) { return Steady::now() - call.second.heard > 2 * longestStall; });
    return 1min;
}

void NatsBus::take(const std::string& from, wire::CallPart part) {
    const CallId id{from, part.call};
    if (part.isReceipt) {
        const std::scoped_lock lock(m_mutex);
        if (const auto outgoing = m_outgoing.find(id); outgoing != m_outgoing.end()) {
            outgoing->second.received = part.offset;
            outgoing->second.receipt.raise();
        }
        return;
    }
    if (part.bytes.size() < part.size) {
        std::size_t held = 0;
        for (auto call = m_incoming.lower_bound({from, 0}); call != m_incoming.end() && call->first.first == from;
             ++call) {
            held += call->second.bytes.size();
        }
        if (held > 2 * longestMessage) {
            return;
        }
        m_connection->notePartHeard(from);
        Incoming& incoming = m_incoming[id];
        incoming.heard = Steady::now();
        // A repeated part may be cut otherwise than the first time.
        const bool continues = part.offset <= incoming.received && incoming.received < part.offset + part.bytes.size();
        if (continues) {
            incoming.bytes += std::string_view(part.bytes).substr(incoming.received - part.offset);
            incoming.received = incoming.bytes.size();
        }
        if (const std::shared_ptr<BusSocket> socket = m_connection->socket()) {
            socket->publish(callSubject(m_bus, m_site, from),
                            encode(wire::CallPart{true, part.call, part.size, std::min(incoming.received, part.size)}));
        }
        if (!continues || incoming.received < part.size) {
            return;
        }
        part.bytes = std::exchange(incoming.bytes, {});
    }
    m_listener(from, wire::decompressedCall(part.bytes, from));
}

} // namespace redoweave::nats
