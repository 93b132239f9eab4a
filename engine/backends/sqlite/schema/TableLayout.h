#pragma once

#include "engine/model/StoredRow.h"

namespace redoweave::sqlite {

/// Where one writable column's value comes from in a stored record.
struct RecordField {
    std::size_t position = 0;
    bool isRowid = false; ///< The column is the rowid, and the record has NULL in its place.
    bool isReal = false;  ///< The column has REAL affinity, so the record has a whole number as an integer.
    /// One value, for a record written before the column was added. None where we cannot read the column's default.
    StoredRow fallback;
    std::string name; ///< "table.column", for errors.

    [[nodiscard]] const Value& fallbackValue() const; ///< Throws Error where `fallback` is empty.
};

/// A table's definition, its shape in LCRs, and where its records store each column. Schemas share it, as a constant.
struct TableLayout {
    SchemaObject object;
    TableShape shape;
    std::vector<RecordField> fields; ///< One for each column of the shape.
    bool withoutRowid = false;
    bool keyIsRowid = false;
    bool rowidsReferenced = false; ///< The rowids are no key, yet a target must keep them. See RowidReferences.
    std::vector<std::string> uniqueIndexes; ///< The CREATE UNIQUE INDEX statements that the layout was derived from.
};

/// Derives a layout by running the table's CREATE statements in a scratch database. Throws Error.
TableLayout layoutOf(const SchemaObject& table, std::vector<std::string> uniqueIndexes);

/// The virtual table among `objects` whose data a table of this name holds, or an empty name. It knows the modules that
/// come with SQLite.
std::string ownerOf(const std::string& table, const std::vector<SchemaObject>& objects);

/// As ownerOf(), but a virtual table of an unknown module may keep its data in any table named `<its name>_...`.
bool mayHoldDataOf(const std::string& table, const SchemaObject& object);

} // namespace redoweave::sqlite
