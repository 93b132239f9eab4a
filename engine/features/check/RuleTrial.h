#pragma once

#include "engine/features/check/TableFlow.h"
#include "engine/rules/Matching.h"
#include "engine/rules/RowTransform.h"

namespace redoweave::check {

/// Compiles rules against real tables with the code that will run them, and reports what would fail or match nothing.
/// Call pass() for each table and expect() for each element, then reportUnmet(). The topology and `found` must outlive
/// it. Used by one thread.
class RuleTrial {
public:
    RuleTrial(const Topology& topology, Problems& found) : m_topology(topology), m_found(found) {}

    /// Returns the tables that element `name` makes of one table from `capture`.
    std::vector<FlowTable> pass(const std::string& name, const RuleSets& sets, const CaptureSpec& capture,
                                const FlowTable& table);

    /// Registers an element, so that reportUnmet() covers its rules even if no table reached it.
    void expect(const std::string& element, const RuleSets& sets) { elementOf(element, sets); }
    /// Reports the table and column names that matched nothing. Comes last, since a rule may serve several elements.
    void reportUnmet();

    /// Whether a faulty rule has stopped a table.
    [[nodiscard]] bool failed() const { return m_failed; }

private:
    struct Element {
        ElementRules rules;
        std::map<const Rule*, Location> places;
        std::map<const Rule*, const Rule*> typed; ///< Each rule as written, before its functions were expanded.
    };
    /// A rule, and a table that has reached it.
    struct RuleInput {
        const Rule& rule;
        const Location& place;
        const CaptureSpec& capture;
        const FlowTable& table;
    };
    /// A column name in a transformation: whether any table had it, and what to report if none does.
    struct ColumnUse {
        bool met = false;
        std::optional<Notice> complaint;
    };

    const Element& elementOf(const std::string& name, const RuleSets& sets);
    bool canMatch(const RuleInput& input);
    void checkLogging(const RuleInput& input, const Expression* when, const Expression* subset);
    void checkActions(const RuleInput& input, const std::string& apply);
    void requireLogged(const RuleInput& input, const std::vector<std::size_t>& columns);
    void seekColumns(const RuleInput& input, const std::vector<TransformStep>& steps, const Location& place,
                     std::vector<Operand>& columns, std::vector<std::string>& callers);
    void noteColumnUse(const RuleInput& input, const Location& place, const std::string& column,
                       const std::vector<Operand>& columns, bool met);
    FlowTable transformed(const RuleInput& input);
    std::vector<FlowTable> passPlain(const Element& element, const CaptureSpec& capture, const FlowTable& table);
    void fail(const RuleInput& input, const Notice& notice);

    const Topology& m_topology;
    Problems& m_found;
    Evaluator m_evaluator;
    std::map<const RuleSets*, Element> m_elements;
    std::map<Location, std::set<std::string>> m_tablesAt; ///< The tables that reached each rule list.
    /// By location and the name in the step.
    std::map<std::pair<Location, const std::string*>, ColumnUse> m_columnUses;
    std::set<Location> m_compiled; ///< The rules whose conditions compiled for some table.
    std::map<Location, std::map<std::size_t, Notice>> m_uncompiled; ///< Columns that conditions lacked, by text offset.
    std::size_t m_stepsLeft = 0;
    bool m_failed = false;
};

} // namespace redoweave::check
