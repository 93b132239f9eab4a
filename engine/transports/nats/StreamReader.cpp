#include "engine/transports/nats/StreamReader.h"

#include "engine/topology/Sites.h"
#include "engine/transports/nats/NatsNotices.h"

#include <utility>

namespace redoweave::nats {

StreamReader::StreamReader(const SiteLinkPlan& plan, BusConnection& connection, SignalPtr signal)
    : m_plan(plan), m_connection(connection), m_signal(std::move(signal)) {}

Duration StreamReader::patience() const {
    return std::min<Duration>((5s + 4 * m_socket->roundTrip()) * (1U << std::min(m_silences, 5U)), 2min);
}

bool StreamReader::poll() {
    if (std::shared_ptr<BusSocket> socket = m_connection.socket(); socket != m_socket) {
        m_inbox.reset();
        m_socket = std::move(socket);
        m_phase = Phase::Paused;
        m_deadline = m_socket ? Steady::now() : Steady::time_point::max();
        m_failures = m_silences = 0;
        m_trouble.reset();
    }
    if (!m_socket) {
        return false;
    }
    if (m_phase != Phase::Paused && m_phase != Phase::Pulling) {
        if (const std::optional<Delivery> answer = m_inbox->take()) {
            advance(apiErrorIn(*answer));
            return m_phase == Phase::Pulling;
        }
    }
    if (Steady::now() < m_deadline) {
        return false;
    }
    if (m_phase == Phase::Pulling) { // The sender is away, or the consumer or the line has gone without a word.
        ++m_silences;
        m_meter.forget();
        m_connection.doubt();
        begin();
    } else if (m_phase == Phase::Paused) {
        begin();
    } else {
        m_connection.doubt();
        pause(m_socket->refusal(BusSocket::Traffic::Links).value_or(notices::jetStreamSilent(shownUrl(m_plan.bus))));
    }
    return false;
}

void StreamReader::begin() {
    for (const std::string& subject : std::exchange(m_acknowledged, {})) {
        m_socket->publish(subject, {});
    }
    // To create a stream that exists would count its size twice against the server's limit, so update it first.
    m_streamChecked ? request(Phase::DeletingConsumer, deleteConsumer(m_plan))
                    : request(Phase::UpdatingStream, updateStream(m_plan));
}

/// Each request has a new inbox, so that nothing late is taken for its answer.
void StreamReader::request(Phase phase, const ApiRequest& request) {
    m_phase = phase;
    m_replyTo = m_socket->newInbox();
    m_inbox = m_socket->subscribe(m_replyTo, m_signal, SIZE_MAX); // What is pulled bounds it.
    m_socket->publish(request.subject, request.body, m_replyTo);
    m_deadline = Steady::now() + (5s + 4 * m_socket->roundTrip()) * (1U << std::min(m_failures, 2U));
}

void StreamReader::advance(const std::optional<ApiError>& error) {
    if (error && error->meansNoListener()) {
        pause(notices::jetStreamSilent(shownUrl(m_plan.bus)));
    } else if (error && error->meansNoStream()) {
        request(Phase::CreatingStream, createStream(m_plan));
    } else if (m_phase == Phase::UpdatingStream) {
        m_remark = error ? std::optional(notices::streamUnchanged(error->description)) : std::nullopt;
        request(Phase::DeletingConsumer, deleteConsumer(m_plan));
    } else if (error && m_phase != Phase::DeletingConsumer) {
        pause(notices::busRefused(shownUrl(m_plan.bus), error->description));
    } else if (m_phase != Phase::CreatingConsumer) {
        request(Phase::CreatingConsumer, createConsumer(m_plan));
    } else {
        m_phase = Phase::Pulling;
        m_streamChecked = true;
        m_failures = 0;
        m_trouble.reset();
        m_asked = 0;
        m_meter.resume(m_socket->roundTrip(), Steady::now());
        expectWithin(0s);
        topUp();
    }
}

void StreamReader::pause(std::optional<Notice> trouble) {
    m_phase = Phase::Paused;
    m_inbox.reset();
    m_trouble = std::move(trouble);
    m_deadline = Steady::now() + 200ms * (1U << std::min(m_failures++, 6U));
}

std::optional<std::string> StreamReader::take() {
    std::optional<Delivery> delivery = m_phase == Phase::Pulling ? m_inbox->take() : std::nullopt;
    if (!delivery) {
        return std::nullopt;
    }
    const std::optional<StreamPlace> place = placeOf(*delivery);
    if (!place) { // The consumer has been deleted, or has a new leader.
        pause(std::nullopt);
        return std::nullopt;
    }
    m_last = *place;
    m_socket->publish(delivery->replyTo, {});
    m_acknowledged.push_back(std::move(delivery->replyTo));
    m_meter.count(delivery->bytes.size(), Steady::now());
    while (m_acknowledged.size() > m_meter.credit(Steady::now())) {
        m_acknowledged.pop_front();
    }
    m_asked -= std::min<std::size_t>(m_asked, 1);
    m_silences = 0;
    expectWithin(1s);
    topUp();
    return std::move(delivery->bytes);
}

/// A pull never expires, so none is repeated while a slow line is still delivering the last.
void StreamReader::topUp() {
    const std::size_t credit = m_meter.credit(Steady::now());
    if (m_asked + std::max<std::size_t>(2, credit / 4) <= credit) {
        const ApiRequest more = pull(m_plan, credit - std::exchange(m_asked, credit));
        m_socket->publish(more.subject, more.body, m_replyTo);
    }
}

void StreamReader::expectWithin(Duration time) {
    if (m_phase == Phase::Pulling) {
        m_deadline = Steady::now() + time + patience();
    }
}

void StreamReader::skipBacklog() {
    if (constexpr std::uint64_t few = 8; m_phase == Phase::Pulling && m_last.pending > few) {
        const ApiRequest purge = purgeStream(m_plan, m_last.sequence + m_last.pending + 1);
        m_socket->publish(purge.subject, purge.body, m_socket->newInbox());
    }
}

std::optional<Notice> StreamReader::trouble() const {
    return m_socket ? m_trouble : m_connection.trouble();
}

} // namespace redoweave::nats
