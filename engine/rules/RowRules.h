#pragma once

#include "engine/rules/Matching.h"
#include "engine/rules/RowTransform.h"

namespace redoweave {

/// One element's rules, compiled to filter and transform the row changes of one table from one origin. The evaluator
/// and the rules must outlive it. Used on the evaluator's thread.
class RowRules {
public:
    /// With `marks`, what passes carries the mark of its rule. Throws Error.
    RowRules(Evaluator& evaluator, const ElementRules& rules, const std::string& origin, const TableShape& table,
             bool marks = false);

    /// Adds to `sink` what becomes of a change: nothing, one change, or a delete and an insert. Throws Error.
    void pass(const RowChange& change, const std::string& tag, ChangeSink& sink);

    /// Whether a rule can match this table at all.
    [[nodiscard]] bool uses(const Rule& rule) const;

private:
    struct Compiled {
        const Rule* rule = nullptr;
        std::unique_ptr<Expression> when;
        std::unique_ptr<Expression> subset;
        std::unique_ptr<RowTransform> transform;
        RuleMark mark = 0;
        std::string lacked; ///< A column of the subset that a user's LCR does not have.
    };

    static bool matches(Compiled& compiled, const RowChange& change, const std::string& tag);
    void truncate(const RowChange& change, const std::string& tag, ChangeSink& sink);
    void deliver(const RowChange& change, Compiled* oldRule, Compiled* newRule, ChangeSink& sink);

    bool m_includesAll;
    std::vector<Compiled> m_exclude;
    std::vector<Compiled> m_include;
    RowChange m_result;
};

} // namespace redoweave
