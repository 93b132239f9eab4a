#pragma once

#include "engine/inspect/compare/Differences.h"

namespace redoweave::comparing {

/// Mends one sheet's differences in a target that has not moved since they were found. It takes one transaction, or
/// several where that would keep the target's other writers waiting.
///
/// Each change states the values that it expects, so one that the target's application has overtaken is refused. The
/// transaction is then done again without it.
class Repair {
public:
    struct Context {
        Target& target; ///< With no conflict handlers, and allowing duplicate rows.
        Differences& differences;
        StreamInfo stream;
        TransactionHeader provenance;
        std::string_view definitions; ///< Of an absent sheet, as in Findings.
        std::function<void()> checkInterrupt;
    };
    struct Outcome {
        std::uint64_t repaired = 0;
        std::optional<Notice> refusal; ///< The first.
    };

    /// Throws Error.
    static Outcome run(const Context& context, std::size_t sheet);

private:
    Repair(const Context& context, std::size_t sheet);

    std::optional<Conflict> attempt(bool inSets);
    void begin(bool inSets);
    std::optional<Conflict> define(bool tables);
    std::optional<Conflict> mend(const Difference& difference);

    const Context& m_context;
    std::size_t m_index;
    const Sheet& m_sheet;
    Treatment m_treatment;
    std::set<std::uint64_t> m_refused;
    std::uint64_t m_committed = 0; ///< How many differences, in their order, lie before the last commit.
    std::uint64_t m_repaired = 0;  ///< Those of them that were not refused.
    bool m_swaps = true; ///< Rows may wait for a unique value until the end, where a refusal names no difference.
};

} // namespace redoweave::comparing
