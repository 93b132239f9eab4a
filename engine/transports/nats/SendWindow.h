#pragma once

#include "engine/model/Stream.h"

#include <deque>

namespace redoweave {

/// The chunks of one stream that have been sent to another site and are not yet acknowledged. Not thread-safe.
///
/// Batches are numbered, and the receiver reports the last that it has processed. If its lane then does not end where
/// that batch did, a chunk was lost or refused: the window empties, and sending resumes at the lane's end (go-back-N).
/// So nothing depends on a time-out.
class SendWindow {
public:
    void add(std::uint64_t batch, Position end, std::size_t bytes) {
        m_inFlight.push_back({batch, end, bytes});
        m_bytes += bytes;
    }

    void acknowledge(std::uint64_t batch, Position resumeAt) {
        std::optional<Position> expected;
        for (; !m_inFlight.empty() && m_inFlight.front().batch <= batch; m_inFlight.pop_front()) {
            expected = m_inFlight.front().end;
            m_bytes -= m_inFlight.front().bytes;
        }
        if (expected && *expected != resumeAt) {
            *this = {};
        }
    }

    [[nodiscard]] std::optional<Position> end() const {
        return m_inFlight.empty() ? std::nullopt : std::optional(m_inFlight.back().end);
    }
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }

private:
    struct InFlight {
        std::uint64_t batch = 0;
        Position end;
        std::size_t bytes = 0;
    };

    std::deque<InFlight> m_inFlight;
    std::size_t m_bytes = 0;
};

} // namespace redoweave
