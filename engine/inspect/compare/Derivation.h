#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/ElementRules.h"

namespace redoweave::comparing {

/// All the rules that a route passes, with the one that adds its apply's origin column.
std::vector<ElementRules> rulesTo(const Topology& topology, const Route& route);

/// One table of the target that one table of an origin leads to.
struct Derived {
    TableShape shape;
    std::vector<bool> varies; ///< For each column, whether a rule fills it by chance.
    /// The element and the key of a rule by which the rows that arrive depend on more than the origin's present ones.
    std::optional<std::pair<std::string, std::string>> obstacle;
    std::string keepsDeleted; ///< An element that passes inserts and updates, but not all deletes.
    bool narrowed = false;    ///< Some rows are left behind.
    bool masked = false;      ///< Some values are changed.
    bool byOrigin = false;    ///< A rule on its way tells origins apart.
    /// For each column, the origin's whose values it has unchanged, if there is one.
    std::vector<std::optional<std::size_t>> intact;
    bool transformed = false; ///< A rule has steps for it. The origin column does not count.
};

/// Follows a table through rules, without looking at a row. Empty where they discard it. Throws Error.
std::vector<Derived> derive(const std::vector<ElementRules>& rules, const std::string& origin, const TableShape& table);

} // namespace redoweave::comparing
