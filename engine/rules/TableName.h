#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/Rule.h"

namespace redoweave {

/// A table as rules know it. It converts from all that names one.
struct TableName {
    /// From a name alone, whose first dot may or may not end a schema.
    TableName(const std::string& whole);
    TableName(const TableShape& shape);
    /// For an index, its table.
    TableName(const SchemaObject& object);

    /// Of a table that is known to be SQLite's.
    static TableName plain(const std::string& name);

    [[nodiscard]] std::string bare() const { return bareName(schema, name); }
    /// What steps make of it.
    [[nodiscard]] TableName after(const std::vector<Step>& steps) const;

    /// The table under each name that it has had, newest first, and with no ancestry.
    [[nodiscard]] std::vector<TableName> formers() const;

    bool operator==(const TableName&) const = default;

    std::string name;
    std::string schema;     ///< Empty for the default one.
    bool qualified = false; ///< The name has the schema in front, as those of PostgreSQL's tables do.
    bool guessed = false;
    Ancestry ancestry;
};

} // namespace redoweave
