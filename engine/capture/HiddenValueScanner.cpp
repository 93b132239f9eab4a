#include "engine/capture/HiddenValueScanner.h"

#include "engine/base/SqlQueries.h"

#include <future>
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

HiddenValueScanner::HiddenValueScanner(const std::vector<ProtectedTable>& originals, Source& source,
                                       HiddenValueHistory& history)
    : m_values(sql::scratchDatabase(R"(CREATE TEMP TABLE met(hash, hidden, present);
        CREATE TEMP TABLE rare(hash, hidden, PRIMARY KEY (hash, hidden)) WITHOUT ROWID)")) {
    sql::Statement insert = m_values.prepare("INSERT INTO met VALUES (?, ?, ?)");
    for (const auto& [table, hidden] : originals) {
        std::map<std::string, std::size_t> indexes;
        for (const auto& [column, names] : hidden.columnNames) {
            if (hidden.hides(column)) {
                indexes[column] = m_columns.size();
                const Borrowing borrowing{Borrowing::Kind::Values, {}, hidden.names, names};
                m_columns.push_back({table.name, column, borrowing, hidden.columns.contains(column)});
            }
        }
        if (indexes.empty()) {
            continue;
        }
        const auto meet = [&](const TableShape& shape, const Row& row) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                const auto index = indexes.find(shape.columns()[i]);
                const std::string form =
                    index != indexes.end() ? tellingFormOf(m_columns[index->second].masked ? "" : index->first, row[i])
                                           : "";
                if (!form.empty()) {
                    insert.with(hashOf(form), index->second, true).run();
                }
            }
        };
        source.peek(table.name, meet, {});
        history.forEach(hidden, [&](const std::string& column, std::uint64_t hash) {
            source.keepAlive();
            if (const std::size_t index = indexes.at(column); m_columns[index].masked || !recursByChance(column, "")) {
                insert.with(hash, index, false).run();
            }
        });
    }
    std::future<void> sorted = std::async(std::launch::async, [this] {
        sql::run(m_values, "INSERT INTO rare SELECT hash, hidden FROM met GROUP BY 1, 2 HAVING sum(present) <= ?",
                 mostOccurrences);
    });
    while (sorted.wait_for(100ms) == std::future_status::timeout) {
        source.keepAlive();
    }
    sorted.get();
}

bool HiddenValueScanner::scan(const TableShape& shape, const Row& before, const Row& after,
                              const TableIdentities::UnsearchedColumns& young) {
    ScannedTable& table = m_tables[shape.name()];
    ++table.rows;
    sql::Statement& matches = m_values.cached("SELECT hidden FROM rare WHERE hash = ?");
    bool found = false;
    for (std::size_t i = 0; i < after.size(); ++i) {
        const std::string& column = shape.columns()[i];
        const bool written = before.empty() || before[i] != after[i];
        const std::string form = written && sql::isAmong(column, young.scanned) ? tellingFormOf("", after[i]) : "";
        if (form.empty()) {
            continue;
        }
        const std::uint64_t hash = hashOf(form);
        for (matches.with(hash); matches.step();) {
            const HiddenColumn& hidden = m_columns[matches.count(0)];
            Streak& streak = table.streaks[{column, matches.count(0)}];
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
