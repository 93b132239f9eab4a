#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/ElementRules.h"

/// Where an apply's own settings let its target differ from the origins.
namespace redoweave::comparing {

/// Whether the SQL of a handler among an apply's rules inserts into a table, updates it or deletes from it.
bool isWrittenByHandler(const ElementRules& rules, const TableShape& table);

/// The columns in which a conflict can end with another value than the origin's.
std::set<std::size_t> columnsKeptByHandlers(const ApplySpec& apply, const TableShape& table);

} // namespace redoweave::comparing
