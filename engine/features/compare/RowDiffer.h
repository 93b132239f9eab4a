#pragma once

#include "engine/features/compare/DifferenceStore.h"

namespace redoweave::comparing {

/// Collects both sides' rows in the smallest unequal ranges, then matches them by key to find the missing, extra and
/// different ones. Add all rows before decide(). Used by one thread.
class RowDiffer {
public:
    /// `reader` and `differences` must outlive the differ. For `streamsOverlap`, see Parties.
    RowDiffer(TargetReader& reader, DifferenceStore& differences, bool streamsOverlap)
        : m_reader(reader), m_differences(differences), m_streamsOverlap(streamsOverlap) {}

    void addFound(const HashedRow& entry) { m_candidates.add(entry); }
    /// These two take rows as an origin sent them, and hash them as the target would store them.
    void addExpected(std::size_t party, HashedRow entry);
    void addInFlight(const HashedRow& entry);

    /// Adds one table's differences to the store. Returns the number of keys skipped because a change is in flight.
    std::uint64_t decide(std::size_t tableIndex, const std::function<void()>& checkInterrupt);

private:
    /// The rows that one side has for one key, by row hash.
    using RowsByHash = std::map<std::uint64_t, HashedRow>;

    StoredRow parsed(const HashedRow& entry);
    RowsByHash expectedOf(const RowsByHash& found, const std::vector<RowsByHash>& origins);
    RowsByHash mergedRowOf(const HashedRow& found, const std::vector<RowsByHash>& origins);
    void report(const RowsByHash& expected, const RowsByHash& found);

    TargetReader& m_reader;
    DifferenceStore& m_differences;
    bool m_streamsOverlap;
    RowHasher m_hasher;
    RowStore m_candidates; ///< Holder 0 is the target, and holder i + 1 is party i.
    RowStore m_inFlight;
};

} // namespace redoweave::comparing
