#include "engine/capture/HiddenValueScanner.h"

#include "engine/base/SqlQueries.h"
#include "engine/base/SqlText.h"
#include "engine/capture/DisguisedValues.h"
#include "engine/model/ValueText.h"

#include <future>
#include <utility>

namespace redoweave {
namespace {

/// Matches that are more rows apart than this do not add up.
constexpr std::uint64_t widestStreak = 32;
/// The lengths of usualHashesOf(), in bytes.
constexpr std::size_t shortestHash = 16;
constexpr std::size_t longestHash = 32;

/// The comparable form of a value. Empty where a match would say nothing, as of the short numbers in any large table.
std::string tellingFormOf(const std::string& column, const Value& value) {
    const std::string form = isDistinctive(value) ? comparableFormOf(value) : std::string();
    const bool shortNumber = value.type == ValueType::Integer && !isIdentifier(form);
    return form.empty() || shortNumber || recursByChance(column, form) ? std::string() : form;
}

/// The telling forms of a value, of its decodings and of its parts: the strings of JSON or of a record, and the
/// identifiers in any text.
/// Each comes with whether it is a mere word among others, which says nothing unless its column is masked.
std::map<std::string, bool> tellingFormsIn(const Value& value) {
    std::map<std::string, bool> forms{{tellingFormOf("", value), false}};
    for (const std::string& decoded : decodingsOf(value)) {
        forms.emplace(tellingFormOf("", Value::ofText(decoded)), false);
        if (decoded.size() >= shortestHash && decoded.size() <= longestHash) {
            forms.emplace(sql::folded(hexOf(decoded)), false);
        }
    }
    for (const std::string_view delimiters : {"\"", "\"',;:()[]{}<>|\\ \t\r\n"}) {
        for (std::string_view rest = value.bytes; !rest.empty();) {
            const std::string_view part = rest.substr(0, rest.find_first_of(delimiters));
            rest.remove_prefix(std::min(part.size() + 1, rest.size()));
            if (const std::string form = tellingFormOf("", Value::ofText(part));
                delimiters.size() == 1 || isIdentifier(form)) {
                forms.emplace(form, !isIdentifier(form));
            }
        }
    }
    forms.erase("");
    return forms;
}

} // namespace

HiddenValueScanner::HiddenValueScanner(const std::vector<ProtectedTable>& originals, Source& source,
                                       HiddenValueHistory& history)
    : m_values(sql::scratchDatabase(R"(CREATE TEMP TABLE met(hash, hidden, former_row);
        CREATE TEMP TABLE rare(hash, hidden, PRIMARY KEY (hash, hidden)) WITHOUT ROWID)")) {
    sql::Statement insert = m_values.prepare("INSERT INTO met VALUES (?, ?, ?)");
    for (const auto& [table, hidden, displaced] : originals) {
        std::map<std::string, std::size_t> indexes;
        for (const auto& [column, names] : hidden.columnNames) {
            if (hidden.hides(column)) {
                indexes[column] = m_columns.size();
                const Borrowing borrowing{Borrowing::Kind::Values, {}, hidden.names, names};
                m_columns.push_back({displaced ? "" : table.name, column, borrowing, hidden.columns.contains(column)});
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
                if (form.empty()) {
                    continue;
                }
                insert.with(hashOf(form), index->second, Value()).run();
                for (const std::string& hash :
                     m_columns[index->second].masked ? usualHashesOf(row[i]) : std::vector<std::string>()) {
                    insert.with(hashOf(hash), index->second, Value()).run();
                }
            }
        };
        source.peek(table.name, meet, {});
        history.forEach(hidden, [&](const std::string& column, std::uint64_t hash, std::uint8_t row) {
            source.keepAlive();
            if (const std::size_t index = indexes.at(column); m_columns[index].masked || !recursByChance(column, "")) {
                insert.with(hash, index, row).run();
            }
        });
    }
    std::future<void> sorted = std::async(std::launch::async, [this] {
        sql::run(m_values, R"(INSERT INTO rare SELECT hash, hidden FROM met GROUP BY 1, 2
            HAVING coalesce(nullif(sum(former_row IS NULL), 0), count(DISTINCT former_row)) <= ?)",
                 mostOccurrences);
    });
    while (sorted.wait_for(100ms) == std::future_status::timeout) {
        source.keepAlive();
    }
    sorted.get();
}

bool HiddenValueScanner::scan(const TableShape& shape, const Row& before, const Row& after,
                              const TableIdentities::UnsearchedColumns& young) {
    ++m_tables[shape.name()].rows;
    bool found = false;
    for (std::size_t i = 0; i < after.size(); ++i) {
        if ((before.empty() || before[i] != after[i]) && sql::isAmong(shape.columns()[i], young.scanned)) {
            for (const auto& [form, isWord] : tellingFormsIn(after[i])) {
                found = test(shape.name(), shape.columns()[i], form, isWord, young.wasNew) || found;
            }
        }
    }
    return found;
}

bool HiddenValueScanner::test(const std::string& name, const std::string& column, const std::string& form, bool isWord,
                              bool wasNew) {
    ScannedTable& table = m_tables[name];
    sql::Statement& matches = m_values.cached("SELECT hidden FROM rare WHERE hash = ?");
    const std::uint64_t hash = hashOf(form);
    bool found = false;
    for (matches.with(hash); matches.step();) {
        const HiddenColumn& hidden = m_columns[matches.count(0)];
        Streak& streak = table.streaks[{column, matches.count(0)}];
        // The columns of a new table hide nothing of one another that its rules were not written for.
        if (streak.reported || (isWord && !hidden.masked) ||
            (hidden.table == name && (wasNew || hidden.column == column))) {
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
    return found;
}

std::vector<Borrowing> HiddenValueScanner::takeFindings(const std::string& table) {
    return std::exchange(m_tables[table].findings, {});
}

} // namespace redoweave
