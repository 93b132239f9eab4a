#pragma once

#include "engine/base/TableDefinition.h"

#include <functional>

/// Pure functions that work out what a target's table becomes when its source's is rebuilt. `held` is always the
/// target's present definition. Columns are matched by name, so renames must have been made in all the definitions.
namespace redoweave::sqlite {

using Definition = sql::TableDefinition;

/// Whether the target's table is just the source's, but for the tables that its foreign keys name.
bool isUntouched(const Definition& held, const Definition& source);

/// A three-way merge: `held`, with the source's changes from `before` to `after`. Where the target differs from
/// `before`, its own version stays. `dropped` are the columns that it loses.
Definition merged(Definition held, const Definition& before, const Definition& after,
                  const std::vector<std::string>& dropped);

/// A predicate on a constraint. `column` is its column's name, or empty for a table constraint.
using ConstraintTest = std::function<bool(const sql::Clause& clause, const std::string& column)>;

/// `wanted` without those of its keys, checks and NOT NULLs that `held` lacks and for which `isUnmet` holds.
Definition withoutNewConstraints(Definition wanted, const Definition& held, const ConstraintTest& isUnmet);

/// The definition for the time of a rebuild: it has the columns of `wanted`, and holds both the old rows and the new
/// unchanged. A column whose affinity changes has no type. `fresh` are the columns that `held` has no values for.
Definition interimOf(const Definition& wanted, const Definition& held, const std::vector<std::string>& fresh);

/// Whether rows and indexes that were stored under `held` are those of `wanted` too, which may have further columns.
bool storesAlike(const Definition& held, const Definition& wanted);

const sql::ColumnDefinition* columnIn(const Definition& table, const std::string& name);
/// The clause that begins with this word, such as DEFAULT. Empty without one.
std::string clauseOf(const sql::ColumnDefinition& column, std::string_view word);

} // namespace redoweave::sqlite
