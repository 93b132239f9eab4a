#pragma once

#include "engine/model/Lcr.h"

#include <compare>
#include <map>
#include <set>

/// What the two ends of a stream tell each other, besides chunks.
namespace redoweave {

/// Names one unbroken run of a capture. A state folder that was put back from a backup hands out its SCNs a second
/// time, but under another run, which is how receivers notice. 0 means unknown.
using RunId = std::uint64_t;

struct StreamInfo {
    StreamId id = 0; ///< 0 while nothing has been heard.
    std::string origin;
    std::string capture;
    std::string encoding;  ///< Of the origin's text, for a target that is still empty.
    bool messages = false; ///< Users enqueue them, on the queue that `capture` then names.

    bool operator==(const StreamInfo&) const = default;
};

/// A place in a stream: after transaction `scn` and `part` chunks of the next.
struct Position {
    Scn scn = 0;
    std::uint32_t part = 0;

    auto operator<=>(const Position&) const = default;
};

/// The origin's latest word. It travels beside the chunks and may overtake them.
struct Heartbeat {
    StreamInfo stream;
    Scn scn = 0; ///< Whoever has applied this is current up to `time`.
    RunId run = 0;
    Time time;
    Scn earliest = 0;                ///< The origin can send what follows this SCN, and nothing before.
    std::map<std::string, Scn> kept; ///< For each apply, the SCN after which the origin keeps everything.

    /// The applies for which the stream began with a copy, under the stream's id as the request's.
    std::set<std::string> firstCopyFor;
    /// Changes with each rewind, which voids the acknowledgements made before it. It is not stored.
    std::uint64_t epoch = 0;

    /// The rest is not stored either. For each apply, the last look that it asked for and that this heartbeat answers.
    std::map<std::string, std::uint64_t> looks;
    Duration skew{0}; ///< How far this machine's clock is ahead of the origin's.

    bool operator==(const Heartbeat&) const = default;
};

struct CopyRequest {
    std::uint64_t id = 0;
    std::vector<std::string> tables; ///< Empty for all.

    bool operator==(const CopyRequest&) const = default;
};

/// An apply's word to the origin. It is a state, not an event, so it may be repeated or lost.
struct Acknowledgement {
    Scn synced = 0;
    std::optional<CopyRequest> copy;
    std::uint64_t epoch = 0; ///< Of the heartbeat that it answers.
    std::uint64_t look = 0;  ///< A new number asks an origin on another site to look at its log.
    bool stuck = false;

    bool operator==(const Acknowledgement&) const = default;
};

/// What comes up the way back from one lane.
struct Feedback {
    StreamId stream = 0;
    Position resumeAt;
    bool full = false;
    std::map<std::string, Acknowledgement> applies;
    /// Where a link that holds chunks in flight wants the next. Absent for `resumeAt`.
    std::optional<Position> sendFrom;

    bool operator==(const Feedback&) const = default;
};

} // namespace redoweave
