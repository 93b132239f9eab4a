#pragma once

#include "engine/inspect/compare/Hearing.h"
#include "engine/inspect/compare/Judge.h"
#include "engine/inspect/compare/Sorter.h"

namespace redoweave::comparing {

/// One reading of both sides at matching SCNs. Used by one thread. All of it throws Error.
///
/// The target is fixed first, with its progress. Each origin is then frozen at its present, and the changes in between,
/// which its lane keeps, are taken out of its sums again. So neither side waits for the other, or for a backlog.
class Pass {
public:
    /// A sheet that needs a closer look.
    struct Suspect {
        std::bitset<topRanges> ranges; ///< Those that are unequal.
        KeyRange keys;
        std::uint64_t bytes = 0; ///< Of the larger side's rows. 0 where the ranges can only be looked at together.
    };
    /// By table and origin.
    using Suspects = std::map<std::pair<std::string, std::string>, Suspect>;

    struct Context {
        const Topology& topology;
        const ApplySpec& apply;
        const Parties& parties;
        const std::vector<std::string>& tables;
        Hearing& hearing;
        std::function<void()> checkInterrupt; ///< Thread-safe.
        const Slice* slice = nullptr;         ///< For a verification, in place of the whole target.
    };

    /// Sums up all tables, or with `suspects` only those, and then keeps the rows in their ranges.
    Pass(const Context& context, const Suspects* suspects);

    [[nodiscard]] const Plan& plan() const { return m_plan; }
    [[nodiscard]] const Ledger& ledger() const { return m_reader->ledger(); }
    [[nodiscard]] std::uint64_t rowsIn(std::size_t sheet) const { return m_rows[sheet]; }
    [[nodiscard]] bool isUnsettled(std::size_t sheet) const { return m_unsettled.contains(sheet); }
    [[nodiscard]] const std::string& definitionsOf(std::size_t sheet) const { return m_definitions[sheet]; }
    /// Of a second pass: where its table is unlike the origin's in a way that the rows do not show.
    [[nodiscard]] std::vector<Notice> shapeFaultsOf(std::size_t sheet) const;
    void checkInterrupt() const { m_context.checkInterrupt(); }

    [[nodiscard]] Suspects suspects() const;
    /// Descends into the unequal ranges that it has kept, and adds the rows that differ. Returns how many keys it left
    /// out as in flight.
    std::uint64_t descend(Differences& differences);
    [[nodiscard]] std::uint64_t leftOutIn(std::size_t sheet) const { return m_leftOut[sheet]; }

    /// Of a second pass: whether the error queue has a change to all of a table, or to the row of a difference.
    [[nodiscard]] bool hasFailedWhole(std::size_t sheet) const;
    [[nodiscard]] bool isInErrorQueue(const Difference& difference);

private:
    /// A party knows only the sheets that it fills, and numbers them by itself.
    struct Share {
        std::vector<std::size_t> sheets;
        std::vector<TopSums> sums;

        [[nodiscard]] std::optional<std::size_t> placeOf(std::size_t sheet) const;
    };

    [[nodiscard]] std::vector<Sheet> sheets() const;
    void keepOnly(const Suspects& suspects);
    void readErrorQueue();
    void scanTogether();
    void scanInTurn(bool mayCut);
    void readTarget(std::size_t sheet, const KeyRange& keys, const std::function<void()>& checkInterrupt);
    void endSliceAt(std::size_t sheet, std::optional<std::int64_t> key);
    void askOrigins();
    void noteInFlight();
    [[nodiscard]] bool agreeOnTop(std::size_t sheet, std::size_t range) const;
    [[nodiscard]] std::map<std::size_t, std::vector<Range>> byParty(const std::vector<Range>& ranges) const;
    /// Returns the unequal parts that are small enough to fetch, and adds the others to `open`.
    std::vector<Range> split(const std::vector<Range>& ranges, std::vector<Range>& open);
    void fetch(const std::vector<Range>& ranges, bool inFlight, Judge& judge);

    const Context& m_context;
    std::unique_ptr<TargetReader> m_reader;
    Plan m_plan;
    std::optional<Tally> m_found;
    std::vector<std::uint64_t> m_rows;
    std::map<std::size_t, Share> m_shares; ///< By party. One of the target's own node has all sheets, and no sums.
    std::set<std::size_t> m_unsettled;
    std::vector<std::string> m_definitions;
    std::vector<std::uint64_t> m_originBytes;
    std::map<std::size_t, std::size_t> m_lossy; ///< As in Findings.
    std::vector<std::uint64_t> m_leftOut;
    std::optional<Sorter> m_failed; ///< Has the rows that the error queue's changes touch.
};

} // namespace redoweave::comparing
