#pragma once

#include "engine/rules/Matching.h"

#include <set>

namespace redoweave {

/// A table as it arrives at the end of a route, worked out from its definition and the rules alone. It is enough to see
/// what the rules hide, and what an edit of them has changed.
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

/// One result for each rule by which the table's inserts reach the route's end. A virtual table gives one with no
/// columns, or none where it does not pass.
std::vector<DeliveredTable> deliveriesOf(const std::vector<ElementRules>& route, const std::string& origin,
                                         const SchemaObject& table);

} // namespace redoweave
