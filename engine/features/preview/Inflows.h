#pragma once

#include "engine/spi/DatabaseSummary.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

/// One capture's changes as they reach an element. The window uses inflows to show which tables and rows a rule meets.
struct Inflow {
    std::string origin;
    Address database;                ///< With Topology::locationOf() as its text.
    std::vector<ElementRules> rules; ///< The rules passed before the element, in order.

    bool operator==(const Inflow&) const = default;
};

/// The inflows of a capture, a propagation or an apply, including those that reach no apply afterwards.
std::vector<Inflow> inflowsOf(const Topology& topology, const std::string& element);

/// The names of a table, its columns and its key at some point of a route.
struct TableOutline {
    std::string name;
    std::vector<std::string> columns;
    std::vector<std::string> key;
    bool isVirtual = false;

    bool operator==(const TableOutline&) const = default;
};

/// Lists a virtual table in place of the tables that hold its data.
std::vector<TableOutline> outlinesOf(const DatabaseSummary& database);

/// An origin's tables after one element's rules. Omits a table that the rules discard wholly or cannot transform.
std::vector<TableOutline> outlinesAfter(const std::vector<TableOutline>& tables, const ElementRules& rules,
                                        const std::string& origin);

} // namespace redoweave
