#include "engine/runtime/fleet/StatusExchange.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/runtime/control/ControlProtocol.h"
#include "engine/spi/Transport.h"

namespace redoweave {
namespace {

void send(Bus& bus, const Beacon& beacon) {
    ByteWriter out;
    out.text(beacon.site);
    out.fixed(beacon.run);
    out.number(beacon.number);
    out.raw(control::encode(control::ControlReply(beacon.snapshot)));
    bus.publishStatus(beacon.site, out.view());
}

ByteReader readerOf(const Delivery& delivery) {
    return delivery.refusal ? throw Error(*delivery.refusal) : ByteReader(delivery.bytes);
}

Beacon beaconIn(const Delivery& delivery) {
    ByteReader in = readerOf(delivery);
    Beacon beacon{std::string(in.text()), in.fixed(), in.number()};
    control::ControlReply reply = control::decodeReply(in.rest());
    ByteReader::failIf(!std::holds_alternative<Snapshot>(reply));
    beacon.snapshot = std::get<Snapshot>(std::move(reply));
    return beacon;
}

} // namespace

StatusExchange::StatusExchange(BusSpec bus, std::string site, StatusCallbacks callbacks, EventLog& events)
    : Stage(std::move(site), true, events), m_bus(std::move(bus)), m_callbacks(std::move(callbacks)) {}

std::shared_ptr<Bus> StatusExchange::connection() const {
    const std::scoped_lock lock(m_mutex);
    return m_connection;
}

void StatusExchange::release() {
    m_receiveThread.reset();
    const std::scoped_lock lock(m_mutex);
    m_connection.reset();
}

Duration StatusExchange::step() {
    if (!connection()) {
        std::unique_ptr<Bus> opened = transportOf(m_bus).connect(m_bus, name());
        const std::scoped_lock lock(m_mutex);
        m_connection = std::move(opened);
    }
    if (!m_callbacks.shouldListen()) {
        m_receiveThread.reset();
    } else if (!m_receiveThread) {
        m_receiveThread.emplace(connection()->subscribeToStatus(), wake());
    }
    if (Steady::now() >= m_nextBeacon) {
        m_nextBeacon = Steady::now() + 500ms;
        send(*connection(), m_callbacks.beacon());
        setCondition(State::Running);
    }
    const std::optional<Delivery> delivery = m_receiveThread ? m_receiveThread->take() : std::nullopt;
    if (!delivery) {
        return std::max(std::chrono::ceil<Duration>(m_nextBeacon - Steady::now()), Duration(1));
    }
    try {
        // Who may speak for a site is a matter of its subject's permissions.
        if (Beacon beacon = beaconIn(*delivery); !beacon.site.empty() && beacon.site == delivery->subject) {
            m_callbacks.onBeacon(std::move(beacon), *this);
        }
    } catch (const Error& error) {
        m_callbacks.onRefused(delivery->subject, error.notice());
    }
    return again;
}

void StatusExchange::repeat(const Beacon& beacon) {
    try {
        if (const std::shared_ptr<Bus> open = connection()) {
            send(*open, beacon);
        }
    } catch (const Error&) {
        return;
    }
}

std::string StatusExchange::sendRequest(const std::string& site, std::string_view request) {
    ByteWriter out;
    out.text(site);
    out.raw(request);
    const std::shared_ptr<Bus> open = connection();
    const std::optional<std::string> reply = open ? open->request(site, out.view(), 30s) : std::nullopt;
    return reply ? *reply : throw Error(notices::siteDidNotAnswer(site));
}

CommandResponder::CommandResponder(BusSpec bus, std::string site, bool forAll, Serve serve, EventLog& events)
    : Stage(std::move(site), true, events), m_bus(std::move(bus)), m_forAll(forAll), m_serve(std::move(serve)) {}

void CommandResponder::release() {
    m_receive = nullptr;
    m_connection.reset();
}

Duration CommandResponder::step() {
    if (!m_receive) {
        m_connection = transportOf(m_bus).connect(m_bus, name());
        m_receive = m_connection->subscribeToRequests(m_forAll ? "" : name());
    }
    const std::optional<Delivery> delivery = m_receive();
    if (!delivery || delivery->replyTo.empty()) {
        return again;
    }
    std::optional<std::string> reply;
    try {
        ByteReader in = readerOf(*delivery);
        if (const std::string site(in.text()); !site.empty() && site == delivery->subject) {
            reply = m_serve(site, in.rest());
        }
    } catch (const std::exception& exception) {
        reply = control::encode(control::ControlReply(noticeOf(exception)));
    }
    if (reply && !m_connection->reply(*delivery, *reply)) {
        m_connection->reply(*delivery, control::encode(control::ControlReply(notices::answerTooLarge(name()))));
    }
    return again;
}

} // namespace redoweave
