#pragma once

#include "engine/database/Probe.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

/// The changes of one capture, as they come to an element.
struct Inflow {
    std::string origin;
    std::filesystem::path database;
    std::vector<ElementRules> rules;     ///< Those that they have passed on the way, in order.
    std::optional<std::string> postgres; ///< In place of a file.

    bool operator==(const Inflow&) const = default;
};

/// What comes to a capture, a propagation or an apply, whether or not it goes any further.
std::vector<Inflow> inflowsOf(const Topology& topology, const std::string& element);

/// A table's names at some point of its way.
struct TableOutline {
    std::string name;
    std::vector<std::string> columns;
    std::vector<std::string> key;
    bool isVirtual = false;

    bool operator==(const TableOutline&) const = default;
};

/// A virtual table stands for the tables that hold its data.
std::vector<TableOutline> outlinesOf(const DatabaseSummary& database);

/// What rules can make of an origin's tables. One that they discard wholly, or cannot transform, is left out.
std::vector<TableOutline> outlinesAfter(const std::vector<TableOutline>& tables, const ElementRules& rules,
                                        const std::string& origin);

} // namespace redoweave
