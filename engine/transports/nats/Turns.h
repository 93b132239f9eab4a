#pragma once

#include "engine/base/Signal.h"
#include "engine/transports/nats/LineMeter.h"

#include <list>
#include <mutex>

namespace redoweave::nats {

/// Lets the links into one site begin their backlogs a few at a time, in the order in which they asked. Thread-safe.
///
/// When a thousand begin at once, each finds its share of the bus as small as a slow line, and their backlogs pile up
/// on the bus and in the queue's files before any is whole. Only the start is paced: a link that has had its turn goes
/// on for as long as it has anything to send.
class Turns {
public:
    /// One link's place. Used by one thread at a time. The Turns must outlive it.
    class Seat {
    public:
        /// `signal` is raised when the link's turn has come.
        Seat(Turns& turns, SignalPtr signal);
        ~Seat();
        Seat(const Seat&) = delete;
        Seat& operator=(const Seat&) = delete;

        /// Joins the queue, or else leaves it and gives up the turn. Saying the same again does nothing.
        void setWanted(bool wanted);
        /// Says whether this link, if it has its turn, keeps another from beginning. It does at first.
        void setStarting(bool starting);

        /// Whether the sender must ask and wait before it sends a backlog.
        [[nodiscard]] bool mustAsk() const;
        /// When the link's turn came, if it has one.
        [[nodiscard]] std::optional<Steady::time_point> startedAt() const;

        void count(std::size_t bytes); ///< Notes a frame that has come.
        /// This link's part of what the site's line has lately carried, in bytes. 0 unless it has its turn.
        [[nodiscard]] std::size_t window() const;

    private:
        friend Turns;
        enum class Phase { Idle, Waiting, Starting, Going };

        Turns& m_turns;
        SignalPtr m_signal;
        Phase m_phase = Phase::Idle; ///< Under the mutex of m_turns, as is m_startedAt.
        Steady::time_point m_startedAt;
    };

private:
    [[nodiscard]] std::size_t mostStarting() const;
    void move(Seat& seat, Seat::Phase phase);

    mutable std::mutex m_mutex;
    std::size_t m_seats = 0;
    std::list<Seat*> m_waiting;
    std::size_t m_starting = 0;
    std::size_t m_going = 0;
    LineMeter m_meter;
};

} // namespace redoweave::nats
