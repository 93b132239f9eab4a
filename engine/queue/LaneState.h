#pragma once

#include "engine/base/Bytes.h"
#include "engine/model/Chunk.h"
#include "engine/model/Stream.h"

namespace redoweave {

/// The key in Heartbeat::kept for the SCN at which an apply joined a stream of users' messages. Never a valid name.
inline std::string joinPointKey(const std::string& apply) {
    return '\0' + apply;
}

/// A boundary between two chunks, with running totals, so that any backlog is one subtraction.
struct LaneOffset {
    Position position;
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;

    bool operator==(const LaneOffset&) const = default;
};

/// How far one subscriber, a propagation or an apply, has read a lane.
struct Subscription {
    LaneOffset at;
    Position furthest;                 ///< The end of the furthest chunk sent. Chunks before it are not counted again.
    std::uint64_t taken = 0;           ///< Messages passed on.
    std::optional<Time> oldest;        ///< The commit time of the chunk at `at`; absent if there is none.
    bool placed = false;               ///< False until the subscriber has reported its position.
    std::optional<Position> needsFrom; ///< As in FlowControl. Not stored, so absent until reported in this run.
};

/// What a lane knows of one apply downstream.
struct DeliveryState {
    Scn synced = 0;
    std::uint64_t servedCopy = 0; ///< The id of the last copy request that the origin answered.
    /// The apply's last acknowledgement in this run. Not stored, so that only fresh ones are passed upstream.
    std::optional<Acknowledgement> heard;
    /// The last look at the log that the apply asked for, and the origin's ticket for it. Not stored.
    std::pair<std::uint64_t, std::uint64_t> look;
};

/// The chunks of one copy, which are no backlog of those that it is not for.
struct CopySpan {
    LaneOffset start;
    LaneOffset end;
    std::vector<std::string> applies;
    Time next; ///< The commit time of the chunk after it, once there is one.
};

/// All that a lane stores besides its chunks, written as one record. base <= floor <= head.
struct LaneState {
    Heartbeat heartbeat;
    LaneOffset base;  ///< Chunks from here to the floor are delivered, and kept as the origin's archive.
    LaneOffset floor; ///< Chunks from here to the head are held for some apply.
    LaneOffset head;
    RunId headRun = 0;
    std::uint64_t transactions = 0;
    std::string checkpoint;       ///< The source's checkpoint. Only in an origin lane.
    std::uint64_t sourceMark = 0; ///< Source::mark() at that checkpoint.
    std::uint64_t rules = 0;      ///< As in LaneConfig.
    std::map<std::string, Subscription> subscriptions;
    std::map<std::string, DeliveryState> deliveries;
    std::vector<CopySpan> copies; ///< In order. The last may reach beyond the head.

    /// Keeps `copies` up to date for a chunk from `start` to `end`, which replaces whatever lay beyond `start`.
    void noteChunk(const LaneOffset& start, const LaneOffset& end, const ChunkHeader& header);
};

/// Encodes only the stored part of a heartbeat.
void encode(ByteWriter& out, const Heartbeat& heartbeat);
Heartbeat decodeHeartbeat(ByteReader& in);

std::string encodeLaneState(const LaneState& state);
/// Throws Error, which names `source`, for a record that is damaged or of a newer format.
LaneState decodeLaneState(std::string_view record, std::string_view source);

} // namespace redoweave
