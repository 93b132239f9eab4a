#pragma once

#include "engine/topology/ElementRules.h"

/// Edits to the rules and shared definitions of a Topology value, as the inspector's table checklist makes them.
namespace redoweave::ui {

using RuleSide = std::optional<RuleList> RuleSets::*;

/// The rule sets of a capture, propagation, apply or client. Null for any other element.
RuleSets* ruleSetsOf(Topology& topology, const std::string& element);
const RuleSets* ruleSetsOf(const Topology& topology, const std::string& element);

/// An element's inline rules, or the rules of the shared set that it names. Null if it has neither.
std::vector<Rule>* rulesIn(Topology& topology, const std::string& element, RuleSide side);

/// How much of a table an element's rules let through.
enum class Passing { None, Some, All };
Passing passingOf(const ElementRules& rules, const std::string& origin, const std::string& table);

/// Includes or excludes `table` by adding or removing rules that name only that table. Other rules are untouched, so a
/// table included again keeps its subset and transformation. Returns false if a broader rule overrides the result.
bool setPassing(Topology& topology, const std::string& element, const std::string& origin, const std::string& table,
                bool passes);

/// Makes every table pass or none, including future ones. Returns false if the rules do more than list tables.
bool setAllPassing(Topology& topology, const std::string& element, bool passes);

/// The elements that name a rule set, a function or a shared schedule.
std::vector<std::string> usersOf(Topology topology, const std::string& shared);

/// Replaces each reference to a shared rule set, function or schedule with an inline copy, so that it can be removed.
void inlineShared(Topology& topology, const std::string& shared);

} // namespace redoweave::ui
