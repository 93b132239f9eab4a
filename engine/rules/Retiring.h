#pragma once

#include "engine/rules/TableName.h"
#include "engine/topology/ElementRules.h"

#include <functional>

/// Pure functions that keep a table hidden when its rule is given the table's new name: see RetiredRules.
namespace redoweave {

/// The rules of `before`, retired ones too, for each table that it protects by a name which `now` has exchanged for
/// another. Where `exist` finds tables of both names at one source, the rule has been moved and nothing is retired.
RetiredRules retiredBy(const ElementRules& before, const ElementRules& now,
                       const std::function<bool(const Rule& former, const Rule& successor)>& exist);

/// Whether the retired rules decide a table with these columns: it has their name, and no present rule knows it, or
/// its columns have yet to get the names that the present rules use.
bool isUnderRetiredRules(const ElementRules& rules, const TableName& table, const std::vector<std::string>& columns);

/// The rule sets for such a table: the retired rules, and those of the present ones that are for many tables.
ElementRules rulesBeforeRetiring(const ElementRules& rules);

} // namespace redoweave
