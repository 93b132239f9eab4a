#pragma once

#include "engine/backends/postgres/CatalogTable.h"
#include "engine/backends/postgres/source/Pgoutput.h"

/// Pure functions that compare a table as the stream has described it (`known`) with a `later` state in the catalog.
namespace redoweave::postgres {

/// Whether the log lacks changes to the rows. Rows may have come or gone with a partition, or while the table was not
/// published. Or values read differently now: a label was renamed, or `money` has another scale.
bool missedRows(const CatalogTable& known, const CatalogTable& later);

/// What an alteration has done to a table's existing rows.
enum class RowEffect {
    Kept,
    Recomputed, ///< A rewrite may have given them other values, but they are the same rows and fit the new types.
    Replaced,   ///< The key has changed or is missing, or the old values need not fit the new types.
};
RowEffect effectOnRows(const CatalogTable& known, const CatalogTable& later);

/// The renamed labels of the enumerations in the table's columns.
std::vector<LabelRename> labelRenames(const CatalogTable& known, const CatalogTable& later);

/// `known` with every change of `later` that only permits more: fewer indexes and constraints, more labels and
/// partitions.
CatalogTable loosened(const CatalogTable& known, const CatalogTable& later);

/// `known` with the columns of `relation`, a state on the way to `later`. Nothing where those columns cannot be
/// identified, or where the existing rows have to be replaced.
std::optional<CatalogTable> withColumnsOf(const RelationMessage& relation, const CatalogTable& known,
                                          const CatalogTable& later);

/// Why a target could not make the alteration with the rows that it has. Nothing where it can.
std::optional<Notice> unfollowed(const CatalogTable& known, const CatalogTable& later);

bool hasIndex(const CatalogTable& table, Oid oid, const SchemaObject& index);

} // namespace redoweave::postgres
