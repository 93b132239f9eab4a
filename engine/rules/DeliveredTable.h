#pragma once

#include "engine/rules/Matching.h"

#include <set>

namespace redoweave {

/// What a route's rules make of one table's rows, as far as its definition tells. It is enough to see what the rules
/// hide, and what an edit of them has changed.
struct DeliveredTable {
    struct Column {
        std::string source; ///< The origin's column. Empty for one that a step adds.
        std::string recipe; ///< The expressions that have set it. Empty where its values are the origin's.

        bool operator==(const Column&) const = default;
    };

    TableName table;
    std::map<std::string, Column> columns; ///< By their names at the route's end.
    std::set<std::string> conditions;      ///< A row must meet them all.
};

/// One for each rule by which inserts reach the route's end. A virtual table has one with no columns, or none.
std::vector<DeliveredTable> deliveriesOf(const std::vector<ElementRules>& route, const std::string& origin,
                                         const SchemaObject& table);

} // namespace redoweave
