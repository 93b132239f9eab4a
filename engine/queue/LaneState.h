#pragma once

#include "engine/model/Stream.h"
#include "engine/support/Bytes.h"

namespace redoweave {

/// A boundary between two chunks, with running totals, so that any backlog is one subtraction.
struct Mark {
    Position position;
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;

    bool operator==(const Mark&) const = default;
};

struct Subscription {
    Mark at;
    Position furthest; ///< What is sent again below this is not counted again.
    std::uint64_t taken = 0;
    std::optional<Time> oldest; ///< Of the chunk at `at`; absent when there is none.
    bool placed = false;        ///< False until the subscriber has said where it is.
    /// It will ask for nothing before this, unless it says so. Absent until it has, in this run: it is not stored.
    std::optional<Position> needsFrom;
};

/// What a lane knows of one apply downstream.
struct Delivery {
    Scn synced = 0;
    std::uint64_t servedCopy = 0; ///< The id of the last request that the origin answered.
    /// Heard from the apply during this run. Not stored: only fresh word is passed upstream.
    std::optional<Acknowledgement> heard;
    /// The last look that it asked for, and the origin's ticket for that. Not stored either.
    std::pair<std::uint64_t, std::uint64_t> look;
};

/// All that a lane stores besides its chunks. base <= floor <= head.
struct LaneState {
    Heartbeat heartbeat;
    Mark base;  ///< Chunks from here to the floor are delivered, and kept as the origin's archive.
    Mark floor; ///< Chunks from here to the head are held for some apply.
    Mark head;
    RunId headRun = 0;
    std::uint64_t transactions = 0;
    std::string checkpoint;       ///< The source's own, at the origin.
    std::uint64_t sourceMark = 0; ///< Source::mark() at that checkpoint.
    std::uint64_t rules = 0;      ///< As in LaneConfig.
    std::map<std::string, Subscription> subscriptions;
    std::map<std::string, Delivery> deliveries;
};

/// The part of a heartbeat that is stored.
void encode(ByteWriter& out, const Heartbeat& heartbeat);
Heartbeat decodeHeartbeat(ByteReader& in);

std::string encodeLaneState(const LaneState& state);
LaneState decodeLaneState(std::string_view record, std::string_view source);

} // namespace redoweave
