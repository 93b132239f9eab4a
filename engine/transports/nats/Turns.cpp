#include "engine/transports/nats/Turns.h"

#include <utility>

namespace redoweave::nats {

/// It grows with the fleet, so that the longest wait does not.
std::size_t Turns::mostStarting() const {
    return std::max<std::size_t>(8, m_seats / 64);
}

/// Changes a seat's phase, and starts the links for which there is then room.
void Turns::move(Seat& seat, Seat::Phase phase) {
    using Phase = Seat::Phase;
    const Phase before = std::exchange(seat.m_phase, phase);
    m_starting = m_starting + (phase == Phase::Starting ? 1 : 0) - (before == Phase::Starting ? 1 : 0);
    m_going = m_going + (phase == Phase::Going ? 1 : 0) - (before == Phase::Going ? 1 : 0);
    if (before == Phase::Waiting) {
        m_waiting.remove(&seat);
    } else if (phase == Phase::Waiting) {
        m_waiting.push_back(&seat);
    }
    for (; m_starting < mostStarting() && !m_waiting.empty(); ++m_starting, m_waiting.pop_front()) {
        m_waiting.front()->m_phase = Phase::Starting;
        m_waiting.front()->m_startedAt = Steady::now();
        m_waiting.front()->m_signal->raise();
    }
}

Turns::Seat::Seat(Turns& turns, SignalPtr signal) : m_turns(turns), m_signal(std::move(signal)) {
    const std::scoped_lock lock(m_turns.m_mutex);
    ++m_turns.m_seats;
}

Turns::Seat::~Seat() {
    const std::scoped_lock lock(m_turns.m_mutex);
    m_turns.move(*this, Phase::Idle);
    --m_turns.m_seats;
}

void Turns::Seat::setWanted(bool wanted) {
    const std::scoped_lock lock(m_turns.m_mutex);
    if (wanted == (m_phase == Phase::Idle)) {
        m_turns.move(*this, wanted ? Phase::Waiting : Phase::Idle);
    }
}

void Turns::Seat::setStarting(bool starting) {
    const std::scoped_lock lock(m_turns.m_mutex);
    if (m_phase >= Phase::Starting) {
        m_turns.move(*this, starting ? Phase::Starting : Phase::Going);
    }
}

bool Turns::Seat::mustAsk() const {
    const std::scoped_lock lock(m_turns.m_mutex);
    return m_phase < Phase::Starting && m_turns.m_seats > m_turns.mostStarting();
}

std::optional<Steady::time_point> Turns::Seat::startedAt() const {
    const std::scoped_lock lock(m_turns.m_mutex);
    return m_phase >= Phase::Starting ? std::optional(m_startedAt) : std::nullopt;
}

void Turns::Seat::count(std::size_t bytes) {
    const std::scoped_lock lock(m_turns.m_mutex);
    m_turns.m_meter.count(bytes, Steady::now());
}

std::size_t Turns::Seat::window() const {
    const std::scoped_lock lock(m_turns.m_mutex);
    const std::size_t whole = m_turns.m_meter.window(Steady::now());
    return m_phase < Phase::Starting ? 0 : whole / (m_turns.m_starting + m_turns.m_going);
}

} // namespace redoweave::nats
