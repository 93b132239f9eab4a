#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/ElementRules.h"

/// Finds where an apply's rule handlers and conflict handlers let its target differ from the origins by design.
namespace redoweave::comparing {

/// Whether the SQL of any handler in `rules` inserts into `table`, updates it or deletes from it.
bool isWrittenByHandler(const ElementRules& rules, const TableShape& table);

/// The columns whose conflict handler can leave a value other than the origin's.
std::set<std::size_t> columnsKeptByHandlers(const ApplySpec& apply, const TableShape& table);

} // namespace redoweave::comparing
