#pragma once

#include "engine/rules/DeliveredTable.h"

namespace redoweave {

/// What all the rules downstream of one capture, its own included, care about. It tells the capture which names to
/// remember and which values to watch. Each element still decides by its own rules what passes.
class Protection {
public:
    Protection() = default;
    /// Each route is the rules on the way to one apply.
    Protection(std::vector<std::vector<ElementRules>> routes, std::string origin);

    /// Whether no rule hides anything, or admits tables by their names.
    [[nodiscard]] bool empty() const { return !m_hides; }
    /// Whether a rule picks tables by this name or, unless `inFull`, by a pattern that fits it.
    [[nodiscard]] bool knowsTable(const TableName& table, bool inFull = false) const;
    [[nodiscard]] bool knowsColumn(const std::string& column) const;

    /// What some route hides of a table.
    struct Hidden {
        bool table = false;            ///< A negative rule discards it.
        bool unlisted = false;         ///< No positive rule admits it.
        bool rows = false;             ///< Some stay behind.
        bool renamed = false;          ///< A step gives it another name.
        std::set<std::string> columns; ///< Those that are dropped or set.
        /// Every name that it has had or gets on the way, its present one first. Then the same for each column.
        std::vector<std::string> names;
        std::map<std::string, std::vector<std::string>> columnNames;

        [[nodiscard]] bool anything() const { return table || rows || !columns.empty(); }
    };
    [[nodiscard]] Hidden hiddenOf(const SchemaObject& table) const;

    /// A rule that protects a table which it names in full, or a step that hides a column.
    struct Guard {
        std::string element;
        std::string table;
        std::string column; ///< Empty for the whole rule.

        auto operator<=>(const Guard&) const = default;
    };
    /// Each guard, and whether it matches one of these tables.
    [[nodiscard]] std::map<Guard, bool> guardsOver(const std::vector<SchemaObject>& tables) const;

    bool operator==(const Protection&) const = default;

private:
    template <typename Visit>
    void forEachRule(const Visit& visit) const;

    std::vector<std::vector<ElementRules>> m_routes;
    std::string m_origin;
    bool m_hides = false;
};

/// For the routes of `capture` among `routes`.
Protection protectionOf(const Topology& topology, const std::vector<Route>& routes, const CaptureSpec& capture);

} // namespace redoweave
