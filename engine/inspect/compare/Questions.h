#pragma once

#include "engine/inspect/compare/RowStore.h"
#include "engine/model/Stream.h"

#include <set>

/// What a comparison asks of a capture. Each question names its answer.
namespace redoweave::comparing {

/// A table at a capture's node.
struct OriginTable {
    TableShape shape;
    std::set<std::string> fillers; ///< The nodes whose changes are applied to it there.
    std::string seekable;          ///< An integer column that leads its key, by which the capture can read a range.
    std::vector<std::string> generated; ///< The columns that it has besides the shape's.
};

struct Description {
    StreamId stream = 0;
    std::vector<OriginTable> tables;
    std::map<StreamId, Scn> applied; ///< How far its node has come with each stream whose copies have ended.
    std::set<StreamId> failed;       ///< The streams of which its node has a transaction in the error queue.
};

/// From now on, the capture also keeps its archive.
struct Describe {
    using Answer = Description;
    /// For a verification: the seconds for which the capture may wait for its server's snapshot. Such a comparison is
    /// refused while the capture does not run, or rests after the last.
    std::optional<std::uint64_t> backgroundPatience;
};

struct Findings {
    std::vector<TopSums> sums;
    std::set<std::size_t> unsettled;          ///< Sheets of which it cannot tell which rows are on their way.
    std::vector<std::string> definitions;     ///< For each absent sheet, the encoded schema changes that create it.
    std::vector<std::uint64_t> bytes;         ///< The rough size of each sheet's rows.
    std::map<std::size_t, std::size_t> lossy; ///< By sheet, a retyped column that does not keep one of the values.
};

/// Tallies what the capture's tables become on their way to an apply.
struct Scan {
    using Answer = Findings;
    std::string apply;
    std::vector<Sheet> sheets;
    std::vector<std::string> tables; ///< The origin's that lead to them.
    /// The target's SCN, to which it takes the rows back. Without one, they are those of the present.
    std::optional<Scn> asOf;
    std::vector<std::pair<std::string, KeyRange>> ranges; ///< Of those tables of which only a part is needed.
};

/// Notes the keys that the capture's changes after an SCN touch, as in flight. Answers with the unsettled sheets.
struct NoteInFlight {
    using Answer = std::set<std::size_t>;
    Scn after = 0;
    /// For a capture of the target's own node, which has made no scan. It first looks at its log.
    std::optional<std::vector<Sheet>> sheets;
    /// Where nobody can tell how far these nodes have come: takes all of the archive but what has passed one of them.
    std::vector<std::string> unheard;
};

/// Answers with the sums of each range's parts.
struct SumParts {
    using Answer = std::vector<RangeSum>;
    std::vector<Range> ranges;
};

struct Batch {
    std::vector<Entry> entries;
    std::vector<Range> rest; ///< What was asked for and did not fit.
};

struct FetchRows {
    using Answer = Batch;
    std::vector<Range> ranges;
    bool inFlight = false; ///< Or else the suspects.
};

using Question = std::variant<Describe, Scan, NoteInFlight, SumParts, FetchRows>;
using Testimony = std::variant<Description, Findings, std::set<std::size_t>, std::vector<RangeSum>, Batch>;

/// As sealed records. Decoding throws Error.
std::string encoded(Question question);
std::string encoded(Testimony testimony);
Question decodeQuestion(std::string_view bytes);
Testimony decodeTestimony(std::string_view bytes);

/// Undoes hexOf(). Throws Error.
std::string bytesInHex(std::string hex);

} // namespace redoweave::comparing
