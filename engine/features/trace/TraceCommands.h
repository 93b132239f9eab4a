#pragma once

#include "engine/api/Command.h"
#include "engine/api/EnteredValue.h"
#include "engine/api/StreamProgress.h"

/// The commands that a trace of a row sends to each site, and their answers.
namespace redoweave {

/// The answer to command::FindRow and command::LookUpRow: the changes or rows that match a RowQuery.
struct RowPage {
    std::vector<std::string> chunks; ///< In hexadecimal, oldest first. Each has one row change.
    std::uint64_t omitted = 0;       ///< How many older matches were dropped to stay within FindRow::most.
    bool hasTable = false;
    bool copied = false; ///< The searched range includes a copy of the table.
    StreamId stream = 0;
    Scn earliest = 0;             ///< As in a Heartbeat.
    std::optional<Position> next; ///< Where the next search starts. Absent at the archive's end.

    void fields(auto& field) {
        field("chunks", chunks)("omitted", omitted)("has_table", hasTable)("copied", copied)("stream", stream);
        field("earliest", earliest)("next", next);
    }
};

namespace command {

/// Searches part of a capture's archive for changes to one row. The answer has the latest `most` matches.
struct FindRow {
    std::string capture;
    RowQuery row;
    Position from;
    std::uint64_t most = 0;

    static constexpr CommandSpec spec{"FindRow", 23, 12, {RunsAt::Element, Effect::Reads}};
    static constexpr auto subject = &FindRow::capture;
    void fields(auto& field) { field("capture", capture, Holds::Name)("row", row)("from", from)("most", most); }
    RowPage run(FeatureContext& engine) const;
};

/// Reads a row's current values from the database of a capture or an apply. The answer encodes the row as an insert.
struct LookUpRow {
    std::string element;
    RowQuery row;

    static constexpr CommandSpec spec{"LookUpRow", 24, 12, {RunsAt::Element, Effect::Reads}};
    static constexpr auto subject = &LookUpRow::element;
    void fields(auto& field) { field("element", element, Holds::Name)("row", row); }
    RowPage run(FeatureContext& engine) const;
};

/// Reads the position of a queue or an apply (`element`) in the stream of a capture (`source`).
struct ReadStreamProgress {
    std::string element;
    std::string source;

    static constexpr CommandSpec spec{"ReadStreamProgress", 25, 13, {RunsAt::Element, Effect::Reads}};
    static constexpr auto subject = &ReadStreamProgress::element;
    void fields(auto& field) { field("element", element, Holds::Name)("source", source, Holds::Name); }
    StreamProgress run(FeatureContext& engine) const;
};

} // namespace command
} // namespace redoweave
