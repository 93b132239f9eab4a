#pragma once

#include "engine/features/compare/RowStore.h"
#include "engine/model/Stream.h"

#include <set>

/// The protocol between a CompareClient and a capture's CompareWorker. Each request names its reply type as `Answer`. A
/// pass sends Describe and Scan; a second pass goes on with NoteInFlight, SumParts and FetchRows, which need the Scan.
namespace redoweave::comparing {

/// A table at a capture's node.
struct OriginTable {
    TableShape shape;
    std::set<std::string> appliedFrom;  ///< The nodes whose changes are applied to this table at the origin.
    std::string seekable;               ///< An integer column that leads the key, so that ranges can be read. Or empty.
    std::vector<std::string> generated; ///< Generated columns, which `shape` omits.
};

struct Description {
    StreamId stream = 0;
    std::vector<OriginTable> tables;
    std::map<StreamId, Scn> applied; ///< The node's apply progress in each stream that has no copy pending.
    std::set<StreamId> failed;       ///< The streams that have a transaction in the node's error queue.
};

/// Asks for the origin's tables and progress. From this first request on, the capture keeps its archive.
struct Describe {
    using Answer = Description;
    /// Set for a verification: the seconds that the capture may wait for its server's snapshot. A verification is
    /// refused while the capture is not running, or is resting after the last one.
    std::optional<std::uint64_t> backgroundPatience;
};

struct ScanResult {
    std::vector<TopSums> sums;
    std::set<std::size_t> unsettled;          ///< Tables for which the rows in flight cannot be determined.
    std::vector<std::string> definitions;     ///< By table, if absent at the target: encoded DDL that creates it.
    std::vector<std::uint64_t> bytes;         ///< By table: the approximate size of its rows.
    std::map<std::size_t, std::size_t> lossy; ///< By table: a retyped column that cannot hold one of the values.
};

/// Asks for the checksums of the origin's tables after the rules on the route to `apply`.
struct Scan {
    using Answer = ScanResult;
    std::string apply;
    std::vector<ComparedTable> tables;
    std::vector<std::string> originTables; ///< The origin's tables that fill `tables`.
    /// The target's SCN, to which the checksums are rolled back. If absent, the present rows are summed.
    std::optional<Scn> asOf;
    std::vector<std::pair<std::string, KeyRange>> ranges; ///< For the origin tables of which only a part is needed.
};

/// Marks the keys that the capture's changes after an SCN touch as in flight. The reply is the unsettled tables.
struct NoteInFlight {
    using Answer = std::set<std::size_t>;
    Scn after = 0;
    /// Set for a capture of the target's own node, which has had no Scan. That capture reads its log first.
    std::optional<std::vector<ComparedTable>> tables;
    /// Nodes whose progress is unknown. The whole archive then counts, except transactions that passed one of them.
    std::vector<std::string> untrackedNodes;
};

/// Asks for the checksums of the 2^splitBits parts of each range.
struct SumParts {
    using Answer = std::vector<RangeSum>;
    std::vector<HashRange> ranges;
};

struct FetchedRows {
    std::vector<HashedRow> entries;
    std::vector<HashRange> rest; ///< The requested ranges that did not fit this reply.
};

struct FetchRows {
    using Answer = FetchedRows;
    std::vector<HashRange> ranges;
    bool inFlight = false; ///< Fetches the rows in flight, in place of the rows of the suspect ranges.
};

using CompareRequest = std::variant<Describe, Scan, NoteInFlight, SumParts, FetchRows>;
using CompareReply = std::variant<Description, ScanResult, std::set<std::size_t>, std::vector<RangeSum>, FetchedRows>;

/// The wire form is a sealed record. Decoding throws Error.
std::string encoded(const CompareRequest& request);
std::string encoded(const CompareReply& reply);
CompareRequest decodeCompareRequest(std::string_view bytes);
CompareReply decodeCompareReply(std::string_view bytes);

} // namespace redoweave::comparing
