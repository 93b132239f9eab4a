#pragma once

#include "engine/model/StoredRow.h"

namespace redoweave::sqlite {

/// Where one writable column's value comes from in a stored record.
struct Field {
    std::size_t position = 0;
    bool isRowid = false; ///< Stored as NULL.
    bool isReal = false;  ///< A whole number is stored as an integer.
    /// One value, for a record written before the column was added. None where we cannot read the column's default.
    StoredRow fallback;
    std::string name; ///< With its table's, for an error.

    /// Throws Error where there is none.
    [[nodiscard]] const Value& fallbackValue() const;
};

/// All that capture knows of a table.
struct TableLayout {
    SchemaObject object;
    TableShape shape;
    std::vector<Field> fields; ///< One for each column of the shape.
    bool withoutRowid = false;
    bool keyIsRowid = false;
    bool rowidsReferenced = false;          ///< They are no key, and yet a target must keep them. See RowidReferences.
    std::vector<std::string> uniqueIndexes; ///< The statements that it was derived from, besides its own.
};

/// Asks SQLite what a CREATE TABLE means. Throws Error.
TableLayout layoutOf(const SchemaObject& table, std::vector<std::string> uniqueIndexes);

/// The virtual table among `objects` whose data a table of this name holds, or an empty name. It knows the modules that
/// come with SQLite.
std::string ownerOf(const std::string& table, const std::vector<SchemaObject>& objects);

} // namespace redoweave::sqlite
