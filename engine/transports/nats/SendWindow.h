#pragma once

#include "engine/model/Stream.h"

#include <deque>

namespace redoweave {

/// The chunks of one stream that have been sent to another site and are not yet acknowledged. Not thread-safe.
///
/// A batch is known by the position of its end, and the receiver reports how far it has come. If its lane then does not
/// end where the last whole batch did, a chunk was lost or refused: the window empties, and sending resumes at the
/// lane's end (go-back-N).
class SendWindow {
public:
    /// Adds a chunk of the batch that is being gathered.
    void add(Position end) {
        if (m_inFlight.empty() || m_inFlight.back().batch != open) {
            m_inFlight.emplace_back();
        }
        m_inFlight.back().end = end;
    }
    /// Says where the batch that was being gathered ends.
    void seal(std::uint64_t batch) {
        if (!m_inFlight.empty() && m_inFlight.back().batch == open) {
            m_inFlight.back().batch = batch;
        }
    }

    /// Returns false if it has gone back.
    bool acknowledge(std::uint64_t batch, Position resumeAt) {
        std::optional<Position> expected;
        for (; !m_inFlight.empty() && m_inFlight.front().batch <= batch; m_inFlight.pop_front()) {
            expected = m_inFlight.front().end;
        }
        const bool arrived = expected.value_or(resumeAt) == resumeAt;
        if (!arrived) {
            m_inFlight.clear();
        }
        return arrived;
    }

    [[nodiscard]] std::optional<Position> end() const {
        return m_inFlight.empty() ? std::nullopt : std::optional(m_inFlight.back().end);
    }

private:
    static constexpr std::uint64_t open = UINT64_MAX;

    struct InFlight {
        std::uint64_t batch = open;
        Position end;
    };

    std::deque<InFlight> m_inFlight;
};

} // namespace redoweave
