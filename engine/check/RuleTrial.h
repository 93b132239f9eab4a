#pragma once

#include "engine/check/Flow.h"
#include "engine/rules/Matching.h"
#include "engine/rules/RowTransform.h"

namespace redoweave::check {

/// Tries rules on real tables, by the code that will run them, and reports what would fail or miss.
class RuleTrial {
public:
    RuleTrial(const Topology& topology, Problems& found) : m_topology(topology), m_found(found) {}

    /// What one element makes of a table that `capture` has captured.
    std::vector<Table> pass(const std::string& name, const RuleSets& sets, const CaptureSpec& capture,
                            const Table& table);

    /// Says that an element has been shown all that comes to it, even if that is nothing.
    void expect(const std::string& element, const RuleSets& sets);
    /// Reports the names that fitted nothing. One rule may serve several elements and tables, so this comes last.
    void reportUnmet();

    /// Whether a rule's fault has kept a table from going on.
    [[nodiscard]] bool failed() const { return m_failed; }

private:
    struct Element {
        ElementRules rules;
        std::map<const Rule*, Place> places;
        std::map<const Rule*, const Rule*> typed; ///< With the calls of functions that `rules` has written out.
    };
    /// A table that has come to a rule.
    struct Meeting {
        const Rule& rule;
        const Place& place;
        const CaptureSpec& capture;
        const Table& table;
    };
    /// A column that is named at one place.
    struct Wanted {
        bool met = false;
        std::optional<Notice> complaint;
    };

    const Element& elementOf(const std::string& name, const RuleSets& sets);
    bool canMatch(const Meeting& meeting);
    void checkLogging(const Meeting& meeting, const Expression* when, const Expression* subset);
    void checkActions(const Meeting& meeting, const std::string& apply);
    void requireLogged(const Meeting& meeting, const std::vector<std::size_t>& columns);
    void seekColumns(const Meeting& meeting, const std::vector<Step>& steps, const Place& place,
                     std::vector<Operand>& columns, std::vector<std::string>& callers);
    void want(const Meeting& meeting, const Place& place, const std::string& column,
              const std::vector<Operand>& columns, bool met);
    Table transformed(const Meeting& meeting);
    std::vector<Table> passPlain(const Element& element, const CaptureSpec& capture, const Table& table);
    void fail(const Meeting& meeting, const Notice& notice);

    const Topology& m_topology;
    Problems& m_found;
    Evaluator m_evaluator;
    std::map<const RuleSets*, Element> m_elements;
    std::map<Place, std::set<std::string>> m_tablesAt;               ///< By list of rules.
    std::map<std::pair<Place, const std::string*>, Wanted> m_wanted; ///< By the name in its step.
    std::set<Place> m_compiled;                                      ///< The rules whose conditions fit some table.
    std::map<Place, std::map<std::size_t, Notice>> m_uncompiled; ///< What others lacked, by where the text names it.
    std::size_t m_stepsLeft = 0;
    bool m_failed = false;
};

} // namespace redoweave::check
