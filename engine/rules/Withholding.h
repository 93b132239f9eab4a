#pragma once

#include "engine/rules/Expression.h"
#include "engine/rules/Matching.h"

/// Pure functions that decide what one element does about a table that may hold values which its rules hide, of another
/// table or of this one under a former name. They fail closed, until a rule names the table or the column in full.
namespace redoweave {

/// Why none of the table's rows may pass. Nothing where they may. It never withholds a table whose rows passed before.
std::optional<Notice> withholding(const ElementRules& rules, const std::string& origin, const TableName& table,
                                  const std::vector<Operand>& columns);

/// Whether a virtual table would reveal what the rules hide. The ancestry may also be that of one of its shadow tables,
/// or of a view or a trigger that uses it.
bool withholdsIndex(const ElementRules& rules, const std::string& origin, const Ancestry& ancestry);

/// Throws Error, which stops the element, where a table whose rows have been passing may now reveal hidden values.
void requireNoDoubt(const ElementRules& rules, const std::string& origin, const TableName& table,
                    const std::vector<Operand>& columns);

/// The rule that settles a doubt about a table, as the user would type it.
std::string ruleNaming(const std::string& table);
/// The same for an element's include list. A new list also needs a rule for all other tables.
std::string admissionOf(const ElementRules& rules, const std::string& table);

} // namespace redoweave
