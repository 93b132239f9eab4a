#pragma once

#include "engine/topology/Routes.h"

/// The mapping view's edits to what one element does with one table. Each keeps all else that the rules do.
namespace redoweave::ui {

/// The first route that passes a wire, or that ends at a node. Nothing where there is none.
std::optional<Route> mappedRouteOf(const Topology& topology, const std::string& element);

/// A table under the name with which it reaches the element.
struct MappedTable {
    std::string element;
    std::string origin;
    std::string name;
    std::vector<std::string> siblings; ///< All that reach the element from that origin.
};

/// The rule that decides about all of the table's changes, or one that does nothing where the element has none. Nothing
/// where several rules share the table, which only the Rules tab can edit.
std::optional<Rule> soleRuleOf(const Topology& topology, const MappedTable& table);

/// Edits that rule, which becomes the table's own if it was shared with others. Returns false, and changes nothing,
/// where there is none, or where a later rule would let through the rows that a subset leaves out.
bool editRuleOf(Topology& topology, const MappedTable& table, const std::function<void(Rule&)>& edit);

/// `value` is an expression, or empty for the column's own values.
void setColumnValue(Rule& rule, const std::string& column, const std::string& value);
void hideColumn(Rule& rule, const std::string& column);
void renameColumn(Rule& rule, const std::string& column, const std::string& name);
void renameTable(Rule& rule, const std::string& name);

/// An empty type removes the column's entry in `column_types`.
void setColumnType(ApplySpec& apply, const std::string& table, const std::string& column, const std::string& type);

/// The expression that shows no more than the last four characters of a column, and nothing of a value that short.
std::string lastFourOf(const std::string& column);

} // namespace redoweave::ui
