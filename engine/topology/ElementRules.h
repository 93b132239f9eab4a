#pragma once

#include "engine/topology/Routes.h"

namespace redoweave {

/// The rules of one capture, propagation, apply or client, with named rule sets and functions written out.
struct ElementRules {
    std::string element;
    std::optional<std::vector<Rule>> include;
    std::vector<Rule> exclude;

    /// Whether everything passes unchanged, for want of any rule.
    [[nodiscard]] bool empty() const { return !include && exclude.empty(); }
    /// Whether one of them has a handler, or does anything else but let a message be executed.
    [[nodiscard]] bool acts() const;
    bool operator==(const ElementRules&) const = default;
};

/// A name that leads nowhere, or a function that calls itself, stands for nothing: `check` reports those.
ElementRules rulesOf(const Topology& topology, const std::string& element, const RuleSets& sets);

/// The rule that adds an apply's origin column to one origin's tables. Empty where it has none.
ElementRules originColumnRule(const ApplySpec& apply, const std::string& origin);

/// The rules that a route passes, in order, leaving out elements that have none. The origin column is not among them.
std::vector<ElementRules> rulesOn(const Topology& topology, const Route& route);

/// Rules in the syntax of a topology file, for storing. The text is empty for none.
std::string formatRules(const std::vector<ElementRules>& rules);
std::vector<ElementRules> parseRules(std::string_view text);

} // namespace redoweave
