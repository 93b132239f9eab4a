#include "engine/runtime/fleet/StatusExchange.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/runtime/control/ControlProtocol.h"
#include "engine/transports/nats/Wire.h"

namespace redoweave {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

void send(nats::BusConnection& connection, const BusSpec& bus, const Beacon& beacon) {
    ByteWriter out;
    out.text(beacon.site);
    out.fixed(beacon.run);
    out.number(beacon.number);
    out.raw(control::encode(control::ControlReply(beacon.snapshot)));
    connection.publish(nats::subjectOf(bus, "status", {beacon.site}), wire::packed(out.view()));
}

Beacon beaconIn(const nats::Delivery& delivery) {
    const std::string bytes = wire::unpacked(delivery.bytes, delivery.subject.substr(delivery.subject.rfind('.') + 1));
    ByteReader in(bytes);
    Beacon beacon{std::string(in.text()), in.fixed(), in.number()};
    control::ControlReply reply = control::decodeReply(in.rest());
    if (!std::holds_alternative<Snapshot>(reply)) {
        ByteReader::fail();
    }
    beacon.snapshot = std::get<Snapshot>(std::move(reply));
    return beacon;
}

} // namespace

StatusExchange::StatusExchange(BusSpec bus, std::string site, StatusCallbacks callbacks, EventLog& events)
    : Stage(site, true, events), m_bus(std::move(bus)), m_site(std::move(site)), m_callbacks(std::move(callbacks)) {}

std::shared_ptr<nats::BusConnection> StatusExchange::connection() const {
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
        auto opened = std::make_shared<nats::BusConnection>(m_bus, m_site);
        const std::scoped_lock lock(m_mutex);
        m_connection = std::move(opened);
    }
    if (!m_callbacks.shouldListen()) {
        m_receiveThread.reset();
    } else if (!m_receiveThread) {
        m_receiveThread.emplace(connection()->subscribe(nats::subjectOf(m_bus, "status", {""})), wake());
    }
    if (Steady::now() >= m_nextBeacon) {
        m_nextBeacon = Steady::now() + 500ms;
        send(*connection(), m_bus, m_callbacks.beacon());
        setCondition(State::Running);
    }
    const std::optional<nats::Delivery> delivery = m_receiveThread ? m_receiveThread->take() : std::nullopt;
    if (!delivery) {
        return std::max(std::chrono::ceil<Duration>(m_nextBeacon - Steady::now()), Duration(1));
    }
    try {
        // Who may speak for a site is a matter of its subject's permissions.
        if (Beacon beacon = beaconIn(*delivery); nats::subjectOf(m_bus, "status", {beacon.site}) == delivery->subject) {
            m_callbacks.onBeacon(std::move(beacon), *this);
        }
    } catch (const Error& error) {
        m_callbacks.onRefused(delivery->subject, error.notice());
    }
    return again;
}

void StatusExchange::repeat(const Beacon& beacon) {
    try {
        if (const std::shared_ptr<nats::BusConnection> open = connection()) {
            send(*open, m_bus, beacon);
        }
    } catch (const Error&) {
        return;
    }
}

std::string StatusExchange::sendRequest(const std::string& site, std::string_view request) {
    ByteWriter out;
    out.text(site);
    out.raw(request);
    const std::shared_ptr<nats::BusConnection> open = connection();
    const std::optional<std::string> reply =
        open ? open->request(nats::subjectOf(m_bus, "command", {site}), wire::packed(out.view()), 30s) : std::nullopt;
    return reply ? wire::unpacked(*reply, site) : throw Error(notices::siteDidNotAnswer(site));
}

CommandResponder::CommandResponder(BusSpec bus, std::string site, bool forAll, Serve serve, EventLog& events)
    : Stage(site, true, events), m_bus(std::move(bus)), m_site(std::move(site)), m_forAll(forAll),
      m_serve(std::move(serve)) {}

void CommandResponder::release() {
    m_receive = nullptr;
    m_connection.reset();
}

Duration CommandResponder::step() {
    if (!m_receive) {
        m_receive =
            m_connection.emplace(m_bus, m_site).subscribe(nats::subjectOf(m_bus, "command", {m_forAll ? "" : m_site}));
    }
    const std::optional<nats::Delivery> delivery = m_receive();
    if (!delivery || delivery->replyTo.empty()) {
        return again;
    }
    std::optional<std::string> reply;
    try {
        const std::string bytes = wire::unpacked(delivery->bytes, "?");
        ByteReader in(bytes);
        if (const std::string site(in.text()); nats::subjectOf(m_bus, "command", {site}) == delivery->subject) {
            reply = m_serve(site, in.rest());
        }
    } catch (const std::exception& exception) {
        reply = control::encode(control::ControlReply(noticeOf(exception)));
    }
    if (reply) {
        const std::string record = wire::packed(*reply);
        m_connection->publish(delivery->replyTo, record.size() <= m_connection->longestMessage()
                                                     ? record
                                                     : wire::packed(control::encode(
                                                           control::ControlReply(notices::answerTooLarge(m_site)))));
    }
    return again;
}

} // namespace redoweave
