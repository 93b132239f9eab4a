#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/ElementRules.h"

/// What an edit of the rules or of `column_types` means for the tables that a target has already.
namespace redoweave {

/// By table and column, as in ApplySpec.
using ColumnTypes = std::map<std::string, std::map<std::string, std::string>>;

/// A table of a target that is not what the rules deliver now. A copy of it rewrites it.
struct Outdated {
    std::string originTable;
    std::string table; ///< At the target, as are the columns.
    std::string schema;
    bool whole = false; ///< The rules deliver no such table.
    bool rows = false;  ///< They have a new condition, which some of its rows may not meet.
    std::vector<std::string> dropped;
    std::vector<std::string> masked;   ///< They set these now, or set them otherwise.
    std::vector<std::string> revealed; ///< They deliver these now, or with the origin's values.
    std::vector<std::string> retyped;

    /// Whether the target holds something that the rules no longer allow.
    [[nodiscard]] bool holdsTooMuch() const { return whole || rows || !dropped.empty() || !masked.empty(); }
    /// What to tell the user. Nothing where it only lacks something.
    [[nodiscard]] std::vector<Notice> alerts(const std::string& origin) const;
};

/// How a target has been filled from one origin, or is to be.
struct Filling {
    std::vector<ElementRules> rules;
    ColumnTypes columnTypes;
};

/// `outdated`, with what this edit adds to it. `tables` are the origin's.
std::vector<Outdated> outdatedBy(const Filling& before, const Filling& now, const std::string& origin,
                                 const std::vector<SchemaObject>& tables, std::vector<Outdated> outdated);

/// `lacking`, and the tables of which the new rules admit more than the old.
std::vector<std::string> lackingAfter(const std::vector<ElementRules>& before, const std::vector<ElementRules>& now,
                                      const std::string& origin, const std::vector<SchemaObject>& tables,
                                      const std::vector<std::string>& lacking);

} // namespace redoweave
