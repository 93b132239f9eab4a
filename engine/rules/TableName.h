#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/Rule.h"

namespace redoweave {

/// A table's name, schema and ancestry, by which rules match it. It converts implicitly from all that names a table.
struct TableName {
    /// From a name alone, whose first dot may or may not end a schema.
    TableName(const std::string& whole);
    TableName(const TableShape& shape);
    TableName(const SchemaObject& object); ///< For an index, its table.

    /// For a table that is known to be SQLite's, where a dot is part of the name.
    static TableName plain(const std::string& name) { return SchemaObject{.table = name}; }

    [[nodiscard]] std::string bare() const { return bareName(schema, name); }
    /// The name after the steps' renames of table and schema.
    [[nodiscard]] TableName after(const std::vector<TransformStep>& steps) const;

    /// The table under each name that it has had, newest first, and with no ancestry.
    [[nodiscard]] std::vector<TableName> formers() const;

    bool operator==(const TableName&) const = default;

    std::string name;
    std::string schema;     ///< Empty for the default one.
    bool qualified = false; ///< The name has the schema in front, as those of native tables do.
    bool guessed = false;   ///< Made from a name alone, so `schema` may really be a part of the name.
    Ancestry ancestry;
};

} // namespace redoweave
