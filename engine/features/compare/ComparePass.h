#pragma once

#include "engine/features/compare/ChecksumSink.h"
#include "engine/features/compare/CompareClient.h"
#include "engine/features/compare/RowDiffer.h"

namespace redoweave::comparing {

/// One read of the target and its origins at matching SCNs, reduced to checksums by hash range. The constructor does
/// the reading. The context must outlive the pass. Used by one thread. Any function may throw Error.
///
/// The target's snapshot is taken first, with its progress. Each origin is then frozen at its latest SCN, and the
/// changes between the two SCNs, which its lane keeps, are subtracted from its checksums. So neither side waits for the
/// other, or for a backlog.
class ComparePass {
public:
    /// A table that needs a second pass.
    struct Suspect {
        std::bitset<topRanges> ranges; ///< The top ranges whose checksums differ.
        KeyRange keys;
        std::uint64_t bytes = 0; ///< The size of the larger side's rows. 0 if the ranges cannot be split over passes.
    };
    /// By table and origin.
    using Suspects = std::map<std::pair<std::string, std::string>, Suspect>;

    struct Context {
        const Topology& topology;
        const ApplySpec& apply;
        const Parties& parties;
        const std::vector<std::string>& tables;
        CompareClient& client;
        std::function<void()> checkInterrupt; ///< Thread-safe.
        const Slice* slice = nullptr;         ///< The part to verify. Null for a user's comparison.
    };

    /// Without `suspects`, a first pass over all tables. With them, a second pass that also keeps their ranges' rows.
    ComparePass(const Context& context, const Suspects* suspects);

    [[nodiscard]] const ComparePlan& plan() const { return m_plan; }
    [[nodiscard]] const ApplyState& applyState() const { return m_reader->applyState(); }
    [[nodiscard]] std::uint64_t rowsIn(std::size_t tableIndex) const { return m_rows[tableIndex]; }
    [[nodiscard]] bool isUnsettled(std::size_t tableIndex) const { return m_unsettled.contains(tableIndex); }
    [[nodiscard]] const std::string& definitionsOf(std::size_t tableIndex) const { return m_definitions[tableIndex]; }
    /// Second pass only: the table's schema differences that its rows do not show, such as a retyped column.
    [[nodiscard]] std::vector<Notice> shapeFaultsOf(std::size_t tableIndex) const;
    [[nodiscard]] bool tellsOriginsApart() const { return !m_context.apply.originColumn.empty(); }
    void checkInterrupt() const { m_context.checkInterrupt(); }

    [[nodiscard]] Suspects suspects() const;
    /// Second pass only: splits the unequal ranges until they are small, fetches their rows and adds those that differ.
    /// Returns the number of keys skipped as in flight.
    std::uint64_t descend(DifferenceStore& differences);
    [[nodiscard]] std::uint64_t leftOutIn(std::size_t tableIndex) const { return m_leftOut[tableIndex]; }

    /// Second pass only: whether the error queue holds a change to the whole table, or to the row of a difference.
    [[nodiscard]] bool hasFailedWhole(std::size_t tableIndex) const;
    [[nodiscard]] bool isInErrorQueue(const Difference& difference);

private:
    /// The tables that one party fills, as sorted indexes into the plan. The party numbers them by position here.
    struct PartyTables {
        std::vector<std::size_t> tables;
        std::vector<TopSums> sums;

        [[nodiscard]] std::optional<std::size_t> placeOf(std::size_t tableIndex) const;
    };

    [[nodiscard]] std::vector<ComparedTable> tables() const { return mapEach(m_plan.tablePlans, &TablePlan::table); }
    void keepOnly(const Suspects& suspects);
    void readErrorQueue();
    void scanTogether();
    void scanInTurn(bool mayCut);
    void readTarget(std::size_t tableIndex, const KeyRange& keys, const std::function<void()>& checkInterrupt);
    void endSliceAt(std::size_t tableIndex, std::optional<std::int64_t> key);
    void askOrigins();
    void noteInFlight();
    [[nodiscard]] bool agreeOnTop(std::size_t tableIndex, std::size_t range) const;
    [[nodiscard]] std::map<std::size_t, std::vector<HashRange>> byParty(const std::vector<HashRange>& ranges) const;
    /// Splits each range once. Returns the unequal parts that are small enough to fetch, and adds the rest to `open`.
    std::vector<HashRange> split(const std::vector<HashRange>& ranges, std::vector<HashRange>& open);
    void fetch(const std::vector<HashRange>& ranges, bool inFlight, RowDiffer& differ);

    const Context& m_context;
    std::unique_ptr<TargetReader> m_reader;
    ComparePlan m_plan;
    std::optional<RangeChecksums> m_found;
    std::vector<std::uint64_t> m_rows;
    std::map<std::size_t, PartyTables> m_shares; ///< By party. The target's own captures have all tables, and no sums.
    std::set<std::size_t> m_unsettled;
    std::vector<std::string> m_definitions;
    std::vector<std::uint64_t> m_originBytes;
    std::map<std::size_t, std::size_t> m_lossy; ///< As in ScanResult.
    std::vector<std::uint64_t> m_leftOut;
    std::optional<ChecksumSink> m_failed; ///< The rows that changes in the error queue touch.
};

} // namespace redoweave::comparing
