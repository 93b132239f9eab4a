#pragma once

#include "engine/apply/TargetSession.h"
#include "engine/features/compare/DifferenceStore.h"

namespace redoweave::comparing {

/// Writes the changes that remove one table's differences. Requires that the apply has not advanced since they were
/// found. Uses one transaction, or several if one would keep the target's other writers waiting. Blocks the caller.
///
/// Each change carries the old values that it expects, so it is refused if the target's application has changed the row
/// meanwhile. The transaction is then rolled back and retried without that change.
class Repair {
public:
    struct Context {
        TargetSession& target; ///< Must have no conflict handlers, and allow duplicate rows.
        DifferenceStore& differences;
        StreamInfo stream;
        TransactionHeader provenance;
        std::string_view definitions; ///< Creates a table that the target lacks, as in ScanResult.
        std::function<void()> checkInterrupt;
    };
    struct Outcome {
        std::uint64_t repaired = 0;
        std::optional<Notice> refusal; ///< Why the first refused change was refused.
    };

    /// Throws Error.
    static Outcome run(const Context& context, std::size_t tableIndex);

private:
    Repair(const Context& context, std::size_t tableIndex);

    std::optional<Conflict> attempt(bool inSets);
    void begin(bool inSets);
    std::optional<Conflict> define(bool tables);
    std::optional<Conflict> mend(const Difference& difference);

    const Context& m_context;
    std::size_t m_index;
    const ComparedTable& m_table;
    WriteMode m_treatment;
    std::set<std::uint64_t> m_refused;
    std::uint64_t m_committed = 0; ///< The number of differences, in repair order, before the last commit.
    std::uint64_t m_repaired = 0;  ///< How many of m_committed were not refused.
    bool m_swaps = true;           ///< Unique conflicts are deferred to the end, where a refusal names no difference.
};

} // namespace redoweave::comparing
