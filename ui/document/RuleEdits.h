#pragma once

#include "engine/topology/ElementRules.h"

/// Rules and shared definitions, as functions on the value.
namespace redoweave::ui {

using Side = std::optional<RuleList> RuleSets::*;

/// Those of a capture, propagation, apply or client; else null.
RuleSets* ruleSetsOf(Topology& topology, const std::string& element);
const RuleSets* ruleSetsOf(const Topology& topology, const std::string& element);

/// An element's own rules, or those of the rule set that it names. Null where it has neither.
std::vector<Rule>* rulesIn(Topology& topology, const std::string& element, Side side);

/// How much of a table an element's rules let through.
enum class Passing { None, Some, All };
Passing passingOf(const ElementRules& rules, const std::string& origin, const std::string& table);

/// Adds or removes rules that name the table and nothing else. It leaves other rules alone, so a table that comes back
/// has its subset and its transformation still. False when a broader negative rule keeps the table out.
bool setPassing(Topology& topology, const std::string& element, const std::string& origin, const std::string& table,
                bool passes);

/// Where the rules do no more than list tables, has them pass every table or none, later ones too. Otherwise false.
bool setAllPassing(Topology& topology, const std::string& element, bool passes);

/// The elements that name a rule set, a function or a shared schedule.
std::vector<std::string> usersOf(Topology topology, const std::string& shared);

/// Gives each user of a rule set, function or schedule its own copy, so that removing it changes nothing that flows.
void writeOutShared(Topology& topology, const std::string& shared);

} // namespace redoweave::ui
