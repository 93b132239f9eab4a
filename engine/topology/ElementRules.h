#pragma once

#include "engine/topology/Routes.h"

namespace redoweave {

/// The rules of one capture, propagation, apply or client, with named rule sets and functions inlined.
struct ElementRules {
    std::string element;
    std::optional<std::vector<Rule>> include;
    std::vector<Rule> exclude;
    RetiredRules retired;

    /// True if the element has no rules, so that everything passes unchanged.
    [[nodiscard]] bool empty() const { return !include && exclude.empty(); }
    /// Whether Rule::acts() holds for any positive rule.
    [[nodiscard]] bool acts() const;
    bool operator==(const ElementRules&) const = default;
};

/// Inlines an element's rule sets and functions. Unknown names and recursive calls, which `check` reports, are skipped.
ElementRules rulesOf(const Topology& topology, const std::string& element, const RuleSets& sets);

/// The rule that adds an apply's origin column to one origin's tables. Empty if the apply has no origin column.
ElementRules originColumnRule(const ApplySpec& apply, const std::string& origin);

/// The rules along a route, in order, omitting elements that have none. originColumnRule() is not included.
std::vector<ElementRules> rulesOn(const Topology& topology, const Route& route);

/// Rules in the syntax of a topology file, for storing. The text is empty for none.
std::string formatRules(const std::vector<ElementRules>& rules);
std::vector<ElementRules> parseRules(std::string_view text);

} // namespace redoweave
