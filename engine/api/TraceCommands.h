#pragma once

#include "engine/api/QueuedError.h"
#include "engine/model/Stream.h"

/// The commands that a trace of a row sends to each site, and their answers.
namespace redoweave {

/// Names a row by its table and column values, as a user enters them.
struct RowQuery {
    std::string table;            ///< As the origin or a target calls it.
    std::vector<std::string> key; ///< Values as typed: 7, Ann, x'00ff' or NULL.
    std::vector<std::string> by;  ///< The columns of those values. Empty for the table's key.

    bool operator==(const RowQuery&) const = default;
};

/// The answer to command::FindRow and command::LookUpRow: the changes or rows that match a RowQuery.
struct RowPage {
    std::vector<std::string> chunks; ///< In hexadecimal, oldest first. Each has one row change.
    std::uint64_t omitted = 0;       ///< How many older matches were dropped to stay within FindRow::most.
    bool hasTable = false;
    bool copied = false; ///< The searched range includes a copy of the table.
    StreamId stream = 0;
    Scn earliest = 0;             ///< As in a Heartbeat.
    std::optional<Position> next; ///< Where the next search starts. Absent at the archive's end.
};

/// A range of one stream that reached an apply under the same rules.
struct RuleEra {
    Scn after = 0;     ///< The era begins after this SCN, and lasts until the next era.
    std::string rules; ///< From formatRules().
};

/// How far one stream has come in a queue or at a target.
struct StreamProgress {
    StreamId stream = 0;
    Position position;

    /// The members below are set only for an apply.
    bool instantiated = false;
    std::vector<QueuedError> errors;
    std::vector<QueuedError> deleted; ///< The errors that a user deleted instead of retrying.
    std::vector<RuleEra> eras;        ///< Oldest first. The first begins where the apply joined.
};

namespace command {

/// Searches part of a capture's archive for changes to one row. The answer has the latest `most` matches.
struct FindRow {
    using Answer = RowPage;
    std::string capture;
    RowQuery row;
    Position from;
    std::uint64_t most = 0;
};

/// Reads a row's current values from the database of a capture or an apply. The answer encodes the row as an insert.
struct LookUpRow {
    using Answer = RowPage;
    std::string element;
    RowQuery row;
};

/// Reads the position of a queue or an apply (`element`) in the stream of a capture (`source`).
struct ReadStreamProgress {
    using Answer = StreamProgress;
    std::string element;
    std::string source;
};

} // namespace command
} // namespace redoweave
