#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/ElementRules.h"

namespace redoweave::comparing {

/// The rules of each element on a route, followed by the rule that adds the apply's origin column, if it has one.
std::vector<ElementRules> rulesTo(const Topology& topology, const Route& route);

/// A target table that one origin table becomes under the rules, and what the rules do to its rows.
struct DerivedTable {
    TableShape shape;
    std::vector<bool> varies; ///< By column: whether a rule fills it with a non-deterministic value.
    /// The element and TOML key of a rule that makes the target's rows depend on more than the origin's present rows.
    std::optional<std::pair<std::string, std::string>> obstacle;
    std::string keepsDeleted; ///< An element that passes inserts and updates, but not all deletes.
    bool narrowed = false;    ///< Some rows are filtered out.
    bool masked = false;      ///< Some values are changed.
    bool byOrigin = false;    ///< A rule on the route tests the origin.
    /// By column: the index of the origin's column whose values it carries unchanged, if any.
    std::vector<std::optional<std::size_t>> intact;
    bool transformed = false; ///< A rule transforms the table. Adding the origin column does not count.
};

/// Derives the target tables from an origin's table, by schema alone. Empty if the rules discard it. Throws Error.
std::vector<DerivedTable> derive(const std::vector<ElementRules>& rules, const std::string& origin,
                                 const TableShape& table);

} // namespace redoweave::comparing
