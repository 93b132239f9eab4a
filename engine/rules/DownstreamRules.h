#pragma once

#include "engine/rules/DeliveredTable.h"

namespace redoweave {

/// The rules on all the routes from one capture, its own included. They tell the capture which former names to
/// remember, and which hidden values to look for in new tables and columns. Each element still decides by its own rules
/// what passes. Immutable, so threads may share it.
class DownstreamRules {
public:
    DownstreamRules() = default;
    /// Each route is the rules on the way to one apply.
    DownstreamRules(std::vector<std::vector<ElementRules>> routes, std::string origin);

    /// True where no rule hides anything, and none admits tables by name.
    [[nodiscard]] bool empty() const { return !m_hides; }
    /// Whether a rule picks tables by this name or, unless `inFull`, by a pattern that fits it.
    [[nodiscard]] bool knowsTable(const TableName& table, bool inFull = false) const;
    [[nodiscard]] bool knowsColumn(const std::string& column) const;

    /// What some route hides of a table.
    struct Hidden {
        bool table = false;            ///< A negative rule discards the table.
        bool uncaptured = false;       ///< The capture's own rules discard it, so its changes may not be in the log.
        bool unlisted = false;         ///< No positive rule admits the table.
        bool rows = false;             ///< A condition or a subset holds some rows back.
        bool renamed = false;          ///< A step renames the table.
        std::set<std::string> columns; ///< The columns that are dropped or set.
        /// Every name that the table, and then each column, has had or gets on a route. The present one is first.
        std::vector<std::string> names;
        std::map<std::string, std::vector<std::string>> columnNames;

        [[nodiscard]] bool anything() const { return table || rows || !columns.empty(); }
        [[nodiscard]] bool hides(const std::string& column) const { return table || columns.contains(column); }
    };
    [[nodiscard]] Hidden hiddenOf(const SchemaObject& table) const;

    /// A rule that hides something of a table which it names in full, or a step that hides a column. A guard that stops
    /// matching, as after a rename, may no longer hide what it was meant to.
    struct Guard {
        std::string element;
        std::string table;
        std::string column; ///< Empty for the whole rule.

        auto operator<=>(const Guard&) const = default;
    };
    /// Each guard, and whether it matches one of these tables.
    [[nodiscard]] std::map<Guard, bool> guardsOver(const std::vector<SchemaObject>& tables) const;

    bool operator==(const DownstreamRules&) const = default;

private:
    template <typename Visit>
    void forEachRule(const Visit& visit, bool withRetired = false) const;

    std::vector<std::vector<ElementRules>> m_routes;
    std::string m_origin;
    bool m_hides = false;
};

/// Collects the rules of `capture`, and of those among `routes` that begin at it.
DownstreamRules downstreamRulesOf(const Topology& topology, const std::vector<Route>& routes,
                                  const CaptureSpec& capture);

} // namespace redoweave
