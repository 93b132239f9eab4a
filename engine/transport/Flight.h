#pragma once

#include "engine/model/Stream.h"

#include <deque>

namespace redoweave {

/// What of one stream has been sent to another site, and is not yet known to have arrived.
///
/// Batches are numbered, and the far end reports the last that it has dealt with. If its lane then does not end where
/// that batch did, something was lost or refused, and all from there is sent again. So nothing depends on a time-out.
class Flight {
public:
    void add(std::uint64_t batch, Position end, std::size_t bytes) {
        m_legs.push_back({batch, end, bytes});
        m_bytes += bytes;
    }

    void land(std::uint64_t batch, Position resumeAt) {
        std::optional<Position> expected;
        for (; !m_legs.empty() && m_legs.front().batch <= batch; m_legs.pop_front()) {
            expected = m_legs.front().end;
            m_bytes -= m_legs.front().bytes;
        }
        if (expected && *expected != resumeAt) {
            *this = {};
        }
    }

    [[nodiscard]] std::optional<Position> end() const {
        return m_legs.empty() ? std::nullopt : std::optional(m_legs.back().end);
    }
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }

private:
    struct Leg {
        std::uint64_t batch = 0;
        Position end;
        std::size_t bytes = 0;
    };

    std::deque<Leg> m_legs;
    std::size_t m_bytes = 0;
};

} // namespace redoweave
