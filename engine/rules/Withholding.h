#pragma once

#include "engine/rules/Expression.h"
#include "engine/rules/Matching.h"

/// What one element's rules do about a table that may hold what they hide of another, or of itself under a former name.
/// They fail closed, until a rule names the table or the column in full.
namespace redoweave {

/// Why none of the table's rows may pass. It is never one that had rows pass before. Nothing where they may.
std::optional<Notice> withholding(const ElementRules& rules, const std::string& origin, const TableName& table,
                                  const std::vector<Operand>& columns);

/// Whether a virtual table would reveal what the rules hide. The ancestry may also be that of one of its own tables, or
/// of a view or a trigger that uses it.
bool withholdsIndex(const ElementRules& rules, const std::string& origin, const Ancestry& ancestry);

/// Throws Error where the doubt is about a table whose rows have been passing, so that the element has to stop.
void requireNoDoubt(const ElementRules& rules, const std::string& origin, const TableName& table,
                    const std::vector<Operand>& columns);

/// The rule that settles a doubt about a table, as the user would type it.
std::string ruleNaming(const std::string& table);

} // namespace redoweave
