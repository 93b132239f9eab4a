#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/ElementRules.h"

/// Works out which of a target's existing tables need a copy after an edit of the rules or of `column_types`.
namespace redoweave {

/// By table and column, as in ApplySpec.
using ColumnTypes = std::map<std::string, std::map<std::string, std::string>>;

/// The type that an apply's `column_types` chooses for a column, or null.
const std::string* columnTypeOf(const ColumnTypes& types, const std::string& table, const std::string& column);

/// A target's table that differs from what the rules deliver now. The next copy of the table rewrites it.
struct OutdatedTable {
    std::string originTable;
    std::string table; ///< At the target, as are the columns.
    std::string schema;
    bool whole = false; ///< The rules deliver no such table.
    bool rows = false;  ///< The rules have a new condition, which some of the rows may not meet.
    std::vector<std::string> dropped;
    std::vector<std::string> masked;   ///< Columns that the rules now set, or set differently.
    std::vector<std::string> revealed; ///< Columns that the rules now deliver, or deliver with the origin's values.
    std::vector<std::string> retyped;

    /// Whether the target holds something that the rules no longer allow.
    [[nodiscard]] bool holdsTooMuch() const { return whole || rows || !dropped.empty() || !masked.empty(); }
    /// What to tell the user. Empty if the table only lacks something.
    [[nodiscard]] std::vector<Notice> alerts(const std::string& origin) const;
};

/// The settings that decide what one origin delivers to a target.
struct DeliverySettings {
    std::vector<ElementRules> rules;
    ColumnTypes columnTypes;
};

/// Returns `outdated` plus the effects of the edit from `before` to `now`. `tables` are the origin's.
std::vector<OutdatedTable> outdatedBy(const DeliverySettings& before, const DeliverySettings& now,
                                      const std::string& origin, const std::vector<SchemaObject>& tables,
                                      std::vector<OutdatedTable> outdated);

/// Returns those of `lacking` that are still delivered, and the tables of which the new rules admit more than the old.
std::vector<std::string> lackingAfter(const std::vector<ElementRules>& before, const std::vector<ElementRules>& now,
                                      const std::string& origin, const std::vector<SchemaObject>& tables,
                                      const std::vector<std::string>& lacking);

} // namespace redoweave
