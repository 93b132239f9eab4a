#pragma once

#include "engine/support/TableDefinition.h"

#include <functional>

/// Works out what a target's table becomes when its source's is rebuilt. Columns go by their names, so renames have
/// been made in all the definitions before.
namespace redoweave::sqlite {

using Definition = sql::TableDefinition;

/// Whether the target's table is just the source's, but for the tables that its foreign keys name.
bool isUntouched(const Definition& held, const Definition& source);

/// `held`, with what has changed from `before` to `after`. What the target has made otherwise stays its own. `dropped`
/// are the columns that it loses.
Definition merged(Definition held, const Definition& before, const Definition& after,
                  const std::vector<std::string>& dropped);

/// Is shown a constraint, and the name of its column unless it is the table's.
using ConstraintTest = std::function<bool(const sql::Clause& clause, const std::string& column)>;

/// `wanted` without those of its keys, checks and NOT NULLs that `held` lacks and for which `isUnmet` holds.
Definition withoutNewConstraints(Definition wanted, const Definition& held, const ConstraintTest& isUnmet);

/// A definition with the columns of `wanted` that holds both the rows of `held` and those of `wanted`, unchanged. A
/// column whose affinity changes has none in it. `fresh` are the columns that `held` has no values for.
Definition interimOf(const Definition& wanted, const Definition& held, const std::vector<std::string>& fresh);

/// Whether rows and indexes that were stored under `held` are those of `wanted` too, which may have further columns.
bool storesAlike(const Definition& held, const Definition& wanted);

const sql::ColumnDefinition* columnIn(const Definition& table, const std::string& name);
/// The clause that begins with this word, such as DEFAULT. Empty without one.
std::string clauseOf(const sql::ColumnDefinition& column, std::string_view word);

} // namespace redoweave::sqlite
