#pragma once

#include "engine/model/TypedValue.h"
#include "engine/model/Whereabouts.h"
#include "engine/topology/ElementRules.h"

#include <unordered_map>

namespace redoweave {

/// Tells the changes to the row that a person has named, among those of one capture or in one apply's database. At a
/// capture, the table and its columns may be named as any of its targets has them.
class RowMatcher {
public:
    RowMatcher(const Topology& topology, const std::string& element, RowQuery row);

    [[nodiscard]] bool namesTable(const TableShape& table) const;
    /// The columns that the values are for: those that were named, or else the table's key, a substitute key, or all.
    /// Throws Error where the values fit none of those.
    [[nodiscard]] std::vector<std::size_t> columnsIn(const TableShape& table) const;
    [[nodiscard]] const std::vector<TypedValue>& values() const { return m_values; }
    /// Whether the capture may compute one of those columns, so that the source does not have the row by these values.
    [[nodiscard]] bool asksForComputed(const TableShape& table) const;

    /// Whether its old or its new row is the one. A truncation of its table is too.
    bool matches(const RowChange& change);
    /// Whether matches() has met the table.
    [[nodiscard]] bool hasMetTable() const { return m_metTable; }

private:
    struct Way {
        std::vector<ElementRules> rules;
        std::map<std::string, std::vector<std::string>> keys; ///< Of its apply.
    };

    [[nodiscard]] std::vector<std::string> namesOn(const Way& way, const TableShape& table) const;
    [[nodiscard]] std::optional<std::size_t> columnIn(const TableShape& table, const std::string& name) const;

    RowQuery m_row;
    std::vector<TypedValue> m_values;
    std::string m_origin;
    std::vector<Rule> m_captureRules; ///< The positive ones.
    std::vector<Way> m_ways;
    std::vector<std::vector<std::string>> m_renamings;                    ///< Of columns, anywhere on those ways.
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> m_shapes; ///< Empty for another table.
    bool m_metTable = false;
};

/// The name that a table has at its origin.
const std::string& originNameOf(const TableShape& table);

} // namespace redoweave
