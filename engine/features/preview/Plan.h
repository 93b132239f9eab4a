#pragma once

#include "engine/api/ChangeValues.h"
#include "engine/topology/Topology.h"

#include <functional>

namespace redoweave {

struct PlannedColumn {
    std::string source; ///< Empty for one that a step adds.
    std::string sourceType;
    std::string step;       ///< The expression that sets it. Empty where its values are the origin's.
    std::string target;     ///< Empty for one that does not arrive.
    std::string targetType; ///< Empty where the target's table lacks it.
    /// The origin's other tables and columns that foreign keys join with it, directly or not.
    std::set<std::pair<std::string, std::string>> joins;
};

/// One table of an origin as a first copy would deliver it now. Rules may deliver it under several names, or none.
struct PlannedTable {
    static constexpr std::size_t sampleSize = 10;
    using Rows = std::vector<std::vector<LoggedValue>>;

    std::string origin;
    std::string source;
    std::string target;  ///< Empty for one that does not arrive. It then has no more than `source`.
    bool exists = false; ///< The target has it already, so there is no DDL.
    std::uint64_t sourceRows = 0;
    std::uint64_t rows = 0;
    bool counted = true; ///< False if the scan was given up: the counts are then lower bounds.
    std::vector<PlannedColumn> columns;
    Rows before; ///< The first rows that arrive, as the origin has them.
    Rows sample; ///< The same after the rules.
    std::string ddl;
    std::vector<std::string> leftOut; ///< Each in a few words of SQL.
};

struct Plan {
    std::vector<PlannedTable> tables;
    std::vector<Notice> remarks; ///< About databases that could not be read.
};

struct PlanRequest {
    std::string apply;
    std::string origin;           ///< Only this node's tables. Empty for all origins'.
    std::string table;            ///< Only the origins' tables of this name. Empty for all.
    std::function<bool()> giveUp; ///< Ends the scan of rows. May be null.
};

/// What would reach an apply of an expanded topology. Reads the origins whole and the target's schema, on the caller's
/// thread, and changes nothing. Throws Error where a rule cannot be followed or an origin cannot be read.
Plan planOf(const Topology& topology, const PlanRequest& request);

} // namespace redoweave
