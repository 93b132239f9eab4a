#pragma once

#include "engine/model/QueuedError.h"
#include "engine/model/Stream.h"

/// What a trace asks each site, and hears back.
namespace redoweave {

/// A row, as a person names it.
struct RowQuery {
    std::string table;            ///< As the origin or a target calls it.
    std::vector<std::string> key; ///< Values as typed: 7, Ann, x'00ff' or NULL.
    std::vector<std::string> by;  ///< Their columns. Empty for the table's key.

    bool operator==(const RowQuery&) const = default;
};

struct RowPage {
    std::vector<std::string> chunks; ///< In hexadecimal, oldest first. Each has one row change.
    std::uint64_t omitted = 0;       ///< How many older ones made room for those.
    bool hasTable = false;
    bool copied = false; ///< A copy of the table was among what was searched.
    StreamId stream = 0;
    Scn earliest = 0;             ///< As in a Heartbeat.
    std::optional<Position> next; ///< Where to go on. Absent at the end.
};

/// A stretch of one stream that reached an apply under the same rules.
struct RuleEra {
    Scn after = 0;     ///< It lasts until the next one begins.
    std::string rules; ///< From formatRules().
};

/// How far one stream has come in a queue or at a target.
struct StreamStanding {
    StreamId stream = 0;
    Position position;

    /// The rest is for a target.
    bool instantiated = false;
    std::vector<QueuedError> errors;
    std::vector<QueuedError> deleted; ///< The errors that someone has passed over.
    std::vector<RuleEra> eras;        ///< Oldest first. The first begins where the apply joined.
};

namespace command {

/// Searches some of a capture's archive for one row.
struct FindRow {
    using Answer = RowPage;
    std::string capture;
    RowQuery row;
    Position from;
    std::uint64_t most = 0;
};

/// Reads a row as it is now, as an insert, in the database of a capture or an apply.
struct LookUpRow {
    using Answer = RowPage;
    std::string element;
    RowQuery row;
};

/// Asks a queue or an apply how far it has come with a capture's stream.
struct ReadStanding {
    using Answer = StreamStanding;
    std::string element;
    std::string source;
};

} // namespace command
} // namespace redoweave
