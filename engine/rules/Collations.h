#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/Rule.h"

namespace redoweave {

/// Whether a SQLite table's definition names a collation that SQLite itself does not have.
bool hasApplicationCollation(const SchemaObject& table);

/// Throws notices::collationUnknown if one of a rule's expressions would compare a column of the table by a collation
/// of the application's. Only the application has its code, and any other order would choose other rows than its
/// queries do.
void requireKnownCollations(const Rule& rule, const SchemaObject& table);

} // namespace redoweave
