#pragma once

#include "engine/model/Lcr.h"

#include <compare>
#include <map>
#include <set>

/// Positions in a stream, and the control messages that its origin and its subscribers exchange besides chunks.
namespace redoweave {

/// Identifies one unbroken run of a capture; 0 means unknown. A state folder that was restored from a backup assigns
/// its SCNs a second time, but under another run, which is how receivers detect the restore.
using RunId = std::uint64_t;

struct StreamInfo {
    StreamId id = 0; ///< 0 while nothing has been heard.
    std::string origin;
    std::string capture;
    std::string encoding;  ///< Of the origin's text, for a target that is still empty.
    bool messages = false; ///< The stream is of users' messages, and `capture` names their queue.

    bool operator==(const StreamInfo&) const = default;
};

inline constexpr std::uint32_t lastPart = UINT32_MAX - 1; ///< The highest Position::part that decoding accepts.

/// A place in a stream: after transaction `scn` and `part` chunks of the next.
struct Position {
    Scn scn = 0;
    std::uint32_t part = 0;

    auto operator<=>(const Position&) const = default;
    void fields(auto& field) { field("scn", scn)("part", part); }
};

/// The origin's latest state, sent downstream. It travels beside the chunks and may overtake them.
struct Heartbeat {
    StreamInfo stream;
    Scn scn = 0; ///< A subscriber that has applied this SCN is current up to `time`.
    RunId run = 0;
    Time time;
    Scn earliest = 0;                ///< The origin can send what follows this SCN, and nothing before.
    std::map<std::string, Scn> kept; ///< For each apply, the SCN after which the origin keeps everything.

    /// The applies for which the stream began with a copy. That copy's request id is the stream's id.
    std::set<std::string> firstCopyFor;
    /// Changes with each rewind, which voids the acknowledgements made before it. It is not stored.
    std::uint64_t epoch = 0;

    /// For each apply, the last Acknowledgement::look that this heartbeat answers. Not stored, nor is `skew`.
    std::map<std::string, std::uint64_t> looks;
    Duration skew{0}; ///< How far this machine's clock is ahead of the origin's.

    bool operator==(const Heartbeat&) const = default;
};

struct CopyRequest {
    std::uint64_t id = 0;
    std::vector<std::string> tables; ///< Empty for all.

    bool operator==(const CopyRequest&) const = default;
};

/// An apply's report to the origin. It is a state, not an event, so it may be repeated or lost.
struct Acknowledgement {
    Scn synced = 0; ///< The last SCN that is durable at the target.
    std::optional<CopyRequest> copy;
    std::uint64_t epoch = 0; ///< Of the heartbeat that it answers.
    std::uint64_t look = 0;  ///< A new number asks an origin on another site to poll its log now.
    bool stuck = false;      ///< A failure or an error keeps the apply from advancing.

    bool operator==(const Acknowledgement&) const = default;
};

/// A receiving lane's report to its sender: where to resume, back-pressure, and the applies' acknowledgements.
struct Feedback {
    StreamId stream = 0;
    Position resumeAt;
    bool full = false;
    std::map<std::string, Acknowledgement> applies;
    /// Where to send from when the link has chunks in flight beyond `resumeAt`. If absent, send from `resumeAt`.
    std::optional<Position> sendFrom;

    bool operator==(const Feedback&) const = default;
};

} // namespace redoweave
