#pragma once

#include "engine/api/EnteredValue.h"
#include "engine/features/trace/TraceCommands.h"
#include "engine/topology/ElementRules.h"

#include <unordered_map>

namespace redoweave {

/// Recognises the row that a user asked to trace, among one capture's changes or in one apply's database. For a
/// capture, the query may name the table and its columns as any of its targets does. Not thread-safe.
class RowMatcher {
public:
    RowMatcher(const Topology& topology, const std::string& element, RowQuery row);

    [[nodiscard]] bool namesTable(const TableShape& table) const;
    /// The columns that the query's values belong to: those that it names, or else the primary key, a substitute key or
    /// all columns. Throws Error if the number of values fits none of these.
    [[nodiscard]] std::vector<std::size_t> columnsIn(const TableShape& table) const;
    [[nodiscard]] const std::vector<EnteredValue>& values() const { return m_values; }
    /// Whether the capture's rules may compute one of columnsIn(), so that the source cannot be searched by the values.
    [[nodiscard]] bool asksForComputed(const TableShape& table) const;

    /// Whether the change's old or new row is the traced row. A truncation of its table matches too.
    bool matches(const RowChange& change);
    /// Whether matches() has seen a change of the traced table.
    [[nodiscard]] bool hasMetTable() const { return m_metTable; }

private:
    struct RouteRules {
        std::vector<ElementRules> rules;
        std::map<std::string, std::vector<std::string>> keys; ///< The substitute keys of the route's apply.
    };

    [[nodiscard]] std::vector<std::string> namesOn(const RouteRules& path, const TableShape& table) const;
    [[nodiscard]] std::optional<std::size_t> columnIn(const TableShape& table, const std::string& name) const;

    RowQuery m_row;
    std::vector<EnteredValue> m_values;
    std::string m_origin;
    std::vector<Rule> m_captureRules; ///< The capture's `include` rules.
    std::vector<RouteRules> m_paths;
    std::vector<std::vector<std::string>> m_renamings; ///< Column renames on any route.
    /// columnsIn() by shape id. Empty for other tables.
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> m_shapes;
    bool m_metTable = false;
};

/// The name that a table has at its origin.
const std::string& originNameOf(const TableShape& table);

} // namespace redoweave
