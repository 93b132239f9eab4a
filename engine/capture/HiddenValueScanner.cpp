#include "engine/capture/HiddenValueScanner.h"

#include "engine/base/Sqlite.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

/// Matches that are more rows apart than this do not add up.
constexpr std::uint64_t widestStreak = 32;
constexpr std::size_t shortestIdentifier = 9;

/// Whether a value is no word or name that two tables may share by chance, but a number, an address or a token.
bool isIdentifier(const std::string& form) {
    return form.size() >= shortestIdentifier && form.find_first_of("0123456789@") != std::string::npos;
}

/// The comparable form of a value. Empty where a match would say nothing, as of the short numbers in any large table.
std::string tellingFormOf(const std::string& column, const Value& value) {
    const std::string form = isDistinctive(value) ? comparableFormOf(value) : std::string();
    const bool shortNumber = value.type == ValueType::Integer && !isIdentifier(form);
    return form.empty() || shortNumber || recursByChance(column, form) ? std::string() : form;
}

} // namespace

HiddenValueScanner::HiddenValueScanner(const std::vector<ProtectedTable>& originals, Source& source) {
    std::vector<std::pair<std::uint64_t, std::size_t>> all;
    for (const auto& [table, hidden] : originals) {
        std::map<std::string, std::size_t> indexes;
        for (const auto& [column, names] : hidden.columnNames) {
            if (hidden.table || hidden.columns.contains(column)) {
                indexes[column] = m_columns.size();
                const Borrowing borrowing{Borrowing::Kind::Values, {}, hidden.names, names};
                m_columns.push_back({table.name, column, borrowing, hidden.columns.contains(column)});
            }
        }
        if (indexes.empty()) {
            continue;
        }
        source.peek(table.name, rowsSearched, [&](const TableShape& shape, const Row& row) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                const auto index = indexes.find(shape.columns()[i]);
                const bool masked = index != indexes.end() && m_columns[index->second].masked;
                const std::string form =
                    index != indexes.end() ? tellingFormOf(masked ? "" : index->first, row[i]) : "";
                if (!form.empty()) {
                    all.emplace_back(hashOf(form), index->second);
                }
            }
        });
    }
    std::ranges::sort(all);
    for (auto first = all.begin(); first != all.end();) {
        const auto end = std::upper_bound(first, all.end(), *first);
        if (end - first <= mostOccurrences) {
            m_values.push_back(*first);
        }
        first = end;
    }
}

bool HiddenValueScanner::scan(const TableShape& shape, const Row& before, const Row& after,
                              const TableIdentities::UnsearchedColumns& young) {
    ScannedTable& table = m_tables[shape.name()];
    ++table.rows;
    bool found = false;
    for (std::size_t i = 0; i < after.size() && !m_values.empty(); ++i) {
        const std::string& column = shape.columns()[i];
        const bool written = before.empty() || before[i] != after[i];
        const std::string form = written && sql::isAmong(column, young.scanned) ? tellingFormOf("", after[i]) : "";
        const std::uint64_t hash = hashOf(form);
        for (auto match = std::lower_bound(m_values.begin(), m_values.end(), std::pair(hash, std::size_t{0}));
             match != m_values.end() && match->first == hash; ++match) {
            const HiddenColumn& hidden = m_columns[match->second];
            Streak& streak = table.streaks[{column, match->second}];
            // The columns of a new table hide nothing of one another that its rules were not written for.
            if (streak.reported || (hidden.table == shape.name() && (young.wasNew || hidden.column == column))) {
                continue;
            }
            if (table.rows - std::exchange(streak.lastRow, table.rows) > widestStreak) {
                streak.hashes.clear();
            }
            streak.hashes.insert(hash);
            streak.reported = streak.hashes.size() >= valuesBeyondChance || (hidden.masked && isIdentifier(form));
            if (streak.reported) {
                table.findings.emplace_back(hidden.borrowing).borrower = column;
            }
            found = true;
        }
    }
    return found;
}

std::vector<Borrowing> HiddenValueScanner::takeFindings(const std::string& table) {
    return std::exchange(m_tables[table].findings, {});
}

} // namespace redoweave
