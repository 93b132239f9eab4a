#include "engine/capture/BorrowingDetector.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/TableDefinition.h"
#include "engine/capture/DisguisedValues.h"
#include "engine/capture/HiddenValueHistory.h"
#include "engine/model/TableSimilarity.h"

#include <algorithm>
#include <unordered_map>

namespace redoweave {
namespace {

using Kind = Borrowing::Kind;
using Names = std::vector<std::string>;

constexpr std::size_t shortestDistinctive = 6;
constexpr std::size_t shortestIdentifier = 9;
constexpr std::int64_t smallestDistinctive = 100'000;

bool isDate(std::string_view text) {
    return text.size() >= 10 && text[4] == '-' && text[7] == '-';
}

/// The distinctive value that a change has written to a column of the sample. Empty without one.
std::string writtenTo(const ChangeSample& sample, const ChangeSample::Change& change, std::size_t column) {
    const Row& before = change.before.values();
    const Value& value = change.after.values()[column];
    const bool isNew = sql::isAmong(sample.columns[column], sample.newColumns);
    const bool written = before.empty() ? isNew : before[column] != value && (sample.wholeRows || isNew);
    return written && isDistinctive(value) ? comparableFormOf(value) : std::string();
}

std::set<std::string> valuesIn(const ChangeSample& sample, std::size_t column) {
    std::set<std::string> values;
    for (const ChangeSample::Change& change : sample.changes) {
        values.insert(writtenTo(sample, change, column));
    }
    values.erase("");
    return values;
}

Names namesOf(const DownstreamRules::Hidden& hidden, const Names& columns) {
    Names names;
    for (const std::string& column : columns) {
        appendAll(names, entryOrDefault(hidden.columnNames, column));
    }
    return names;
}

std::string fingerprintOf(const Names& shared, const Names& columns, const Row& row) {
    return StoredRow::bytesOf(mapEach(shared, [&](const std::string& name) {
        const std::optional<std::size_t> column = sql::indexIn(columns, name);
        return column ? row[*column] : Value();
    }));
}

/// Counts what the rows of an original have in common with a sample.
class ValueSearch {
public:
    ValueSearch(const ProtectedTable& original, const ChangeSample& sample) : m_original(original), m_sample(sample) {
        const Names theirs = columnNamesOf(original.table);
        if (sample.wholeRows && !m_itself && resembles(sample.table, original.table)) {
            m_shared = allWhere(sample.columns, [&](const std::string& name) { return sql::isAmong(name, theirs); });
        }
        if (m_shared.size() < std::min<std::size_t>(theirs.size(), 2)) {
            m_shared.clear();
        }
        for (const ChangeSample::Change& change :
             m_shared.empty() ? std::vector<ChangeSample::Change>() : sample.changes) {
            m_rows[fingerprintOf(m_shared, sample.columns, change.after.values())] = false;
        }
        for (std::size_t i = 0;
             i < sample.columns.size() && (original.hidden.table || !original.hidden.columns.empty()); ++i) {
            for (const ChangeSample::Change& change : sample.changes) {
                if (const std::string value = writtenTo(sample, change, i); !value.empty()) {
                    m_values.try_emplace(value);
                    m_disguised.add(change.after.values()[i], value);
                }
            }
        }
    }

    [[nodiscard]] bool worthwhile() const { return !m_rows.empty() || !m_values.empty(); }

    void meet(const TableShape& shape, const Row& row) {
        if (const auto found =
                m_rows.empty() ? m_rows.end() : m_rows.find(fingerprintOf(m_shared, shape.columns(), row));
            found != m_rows.end()) {
            found->second = true;
        }
        if (m_columns.empty()) {
            m_columns = shape.columns();
        }
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string& column = shape.columns()[i];
            if (isDistinctive(row[i]) && m_original.hidden.hides(column)) {
                m_filled.insert(column);
                std::set<std::string> values = m_disguised.disguising(row[i]);
                if (const auto found = m_values.find(comparableFormOf(row[i])); found != m_values.end()) {
                    values.insert(found->first);
                }
                for (const std::string& value : values) {
                    ++m_values.at(value)[column];
                }
            }
        }
    }

    /// Counts the rows that have had each value which a hidden column has no longer. Call it after the last meet().
    void recall(HiddenValueHistory& history) {
        std::unordered_map<std::uint64_t, std::string> byHash;
        for (const auto& [value, counts] : m_values) {
            byHash[hashOf(value)] = value;
        }
        std::map<std::pair<std::string, std::string>, std::set<std::uint8_t>> rows;
        history.forEach(m_original.hidden, [&](const std::string& column, std::uint64_t hash, std::uint8_t row) {
            if (const auto found = byHash.find(hash); found != byHash.end()) {
                rows[{found->second, column}].insert(row);
            }
        });
        for (const auto& [place, holders] : rows) {
            // In a day, a table such as a queue of jobs has held many a word that another may use too.
            if (m_original.hidden.columns.contains(place.second) || isIdentifier(place.first) ||
                m_sample.variety() >= valuesBeyondChance) {
                m_values.at(place.first).try_emplace(place.second, holders.size());
            }
        }
    }

    std::vector<Borrowing> findings(bool complete) const {
        std::vector<Borrowing> found;
        const auto met = std::ranges::count_if(m_rows, [](const auto& row) { return row.second; });
        if (!m_rows.empty() && (!complete || 2 * met >= std::ssize(m_rows))) {
            found.push_back({Kind::Rows, {}, m_original.hidden.names, namesOf(m_original.hidden, m_shared)});
        }
        for (std::size_t i = 0; i < m_sample.columns.size() && !m_values.empty(); ++i) {
            addValuesOf(i, found);
        }
        const ProtectedTable vanished = withVanishedColumns(
            m_original, m_columns.empty() || m_itself ? columnNamesOf(m_original.table) : m_columns);
        return concatenated(std::move(found), borrowingsFromVanished(vanished, m_sample.filledColumns()));
    }

private:
    void addValuesOf(std::size_t index, std::vector<Borrowing>& found) const {
        const std::string& borrower = m_sample.columns[index];
        const std::set<std::string> values = valuesIn(m_sample, index);
        std::map<std::string, std::size_t> matches;
        // A hidden column that has no values left may have given them to its namesake.
        if (!m_columns.empty() && m_original.hidden.columns.contains(borrower) && !m_filled.contains(borrower) &&
            !m_itself && !values.empty()) {
            matches[borrower] = values.size();
        }
        const auto rowsWith = [&](const std::string& value) {
            return std::ranges::count(m_sample.changes, value,
                                      [&](const auto& change) { return writtenTo(m_sample, change, index); });
        };
        for (const std::string& value : values) {
            for (const auto& [column, count] : m_values.at(value)) {
                const bool namesake = sql::sameName(column, borrower);
                const bool itself = namesake && m_itself;
                const bool plain = namesake && m_original.hidden.columns.contains(column);
                const bool maskedDates =
                    m_original.hidden.columns.contains(column) && isDate(value) && values.size() >= valuesBeyondChance;
                const bool constant = values.size() == 1 && rowsWith(value) > count;
                const bool rare =
                    count <= mostOccurrences && !constant && (maskedDates || !recursByChance(column, value));
                matches[column] += !itself && (plain || rare) ? 1U : 0U;
            }
        }
        for (const auto& [column, count] : matches) {
            if (const Names names = namesOf(m_original.hidden, {column});
                2 * count >= values.size() && !names.empty()) {
                found.push_back({Kind::Values, borrower, m_original.hidden.names, names});
            }
        }
    }

    const ProtectedTable& m_original;
    const ChangeSample& m_sample;
    bool m_itself = (m_original.table.name == m_sample.table.name && !m_original.displaced) ||
                    sql::isAmong(m_original.table.name, m_sample.table.ancestry.formerNames);
    Names m_shared;                               ///< The columns by which rows are compared, if they are.
    std::unordered_map<std::string, bool> m_rows; ///< The sample's rows, and whether the original has each.
    /// The sample's values, and how often each of the original's hidden columns has each.
    std::unordered_map<std::string, std::map<std::string, int>> m_values;
    DisguisedValues m_disguised;    ///< The same values.
    Names m_columns;                ///< The columns of the original's rows. Empty if it has no rows.
    std::set<std::string> m_filled; ///< The original's hidden columns that have a distinctive value.
};

/// Whether the old columns of a row that no rule hides have the makings of `form`, as a name has those of its slug.
bool isMadeOfVisible(std::string form, const ChangeSample& sample, const Row& row,
                     const std::set<std::string>& masked) {
    std::multimap<std::size_t, std::string, std::greater<>> visible;
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (!masked.contains(sample.columns[i]) && !sql::isAmong(sample.columns[i], sample.newColumns)) {
            const std::string part = comparableFormOf(row[i]);
            visible.emplace(part.size(), part);
        }
    }
    for (const auto& [length, part] : visible) {
        if (const std::size_t at = form.find(part); at != std::string::npos) {
            form.erase(at, length);
        }
    }
    return form.empty();
}

/// Whether half of what the sample has written to a column overlaps the hidden value of its own row.
bool overlaps(const ChangeSample& sample, std::size_t column, std::size_t hidden, const std::set<std::string>& masked) {
    std::size_t written = 0;
    std::size_t wholes = 0;
    std::size_t parts = 0;
    for (const ChangeSample::Change& change : sample.changes) {
        const std::string value = writtenTo(sample, change, column);
        // One update may move the value, and clear or overwrite the original.
        const Row& before = change.before.values();
        const Value& now = change.after.values()[hidden];
        const bool moved = !before.empty() && isDistinctive(before[hidden]) && comparableFormOf(now) != value;
        const Value& secret = moved ? before[hidden] : now;
        const std::string form = value.empty() || !isDistinctive(secret) ? std::string() : comparableFormOf(secret);
        written += value.empty() ? 0U : 1U;
        if (!form.empty() && !(before.empty() && recursByChance(sample.columns[hidden], form))) {
            DisguisedValues disguised;
            disguised.add(change.after.values()[column], value);
            wholes += value.find(form) != std::string::npos || !disguised.disguising(secret).empty() ? 1U : 0U;
            const bool isPart = value.size() < form.size() && form.find(value) != std::string::npos;
            parts += isPart && !isMadeOfVisible(value, sample, change.after.values(), masked) ? 1U : 0U;
        }
    }
    const std::size_t alike = wholes + (parts > 1 ? parts : 0); // One nickname may well be a part of an address.
    return alike > 0 && 2 * alike >= written;
}

/// Whether updates have set a new column to several different values, nearly all of them a hidden column's.
bool mirrors(const ChangeSample& sample, std::size_t column, std::size_t hidden) {
    std::set<std::string> values;
    std::size_t unequal = 0;
    for (const ChangeSample::Change& change : sample.changes) {
        const Row& after = change.after.values();
        if (change.before.values().empty() || change.before.values()[column] == after[column]) {
            continue;
        }
        if (after[column] == after[hidden]) {
            values.insert(StoredRow::bytesOf({after[column]}));
        } else {
            ++unequal;
        }
    }
    return sql::isAmong(sample.columns[column], sample.newColumns) && values.size() >= valuesBeyondChance &&
           4 * unequal <= sample.changes.size();
}

/// Whether the table begins with the original's columns, as after PostgreSQL's INHERITS or LIKE.
bool beginsWithColumnsOf(const SchemaObject& table, const SchemaObject& original) {
    const auto same = [](const Column& one, const Column& other) {
        return one.name == other.name && one.type == other.type;
    };
    return table.native && original.columns.size() > 2 && table.columns.size() >= original.columns.size() &&
           std::equal(original.columns.begin(), original.columns.end(), table.columns.begin(), same);
}

} // namespace

bool isDistinctive(const Value& value) {
    return value.type == ValueType::Integer ? value.integer >= smallestDistinctive
                                            : value.bytes.size() >= shortestDistinctive;
}

std::string comparableFormOf(const Value& value) {
    const std::string text =
        value.type == ValueType::Integer ? std::to_string(value.integer) : sql::folded(value.bytes);
    std::string bare = text;
    std::erase_if(bare, [](char c) { return std::string_view(" -./()").find(c) != std::string_view::npos; });
    return isDate(text) || bare.size() < shortestDistinctive ? text : bare;
}

bool isIdentifier(const std::string& form) {
    return form.size() >= shortestIdentifier && form.find_first_of("0123456789@") != std::string::npos;
}

bool recursByChance(const std::string& column, const std::string& form) {
    const bool unixTime = (form.size() == 10 || form.size() == 13) && form.front() == '1' &&
                          form.find_first_not_of("0123456789") == std::string::npos;
    return isDate(form) || unixTime || sql::fits(column, "*id");
}

std::set<std::size_t> ChangeSample::distinctiveColumns() const {
    std::set<std::size_t> found;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (std::ranges::any_of(changes, [&](const Change& row) { return isDistinctive(row.after.values()[i]); })) {
            found.insert(i);
        }
    }
    return found;
}

std::vector<std::string> ChangeSample::filledColumns() const {
    Names filled;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (sql::isAmong(columns[i], newColumns) && !valuesIn(*this, i).empty()) {
            filled.push_back(columns[i]);
        }
    }
    return filled;
}

std::size_t ChangeSample::variety() const {
    std::size_t most = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        most = std::max(most, valuesIn(*this, i).size());
    }
    return most;
}

Borrowing borrowingOfRows(const SchemaObject& original, const DownstreamRules::Hidden& hidden) {
    return {Kind::Rows, {}, hidden.names, namesOf(hidden, columnNamesOf(original)), true};
}

std::vector<Borrowing> borrowingsByName(const SchemaObject& table, const std::vector<ProtectedTable>& originals,
                                        const std::vector<SchemaObject>& present) {
    std::vector<Borrowing> found;
    for (const auto& [original, hidden, displaced] : originals) {
        const bool replaced =
            named(present, original.name) == nullptr && resembles(table, original) && resembles(original, table);
        const bool inherits = !hidden.columns.empty() && beginsWithColumnsOf(table, original);
        if (hidden.anything() && (original.name != table.name || displaced) &&
            (replaced || inherits || isScratchTableOf(table, original))) {
            found.push_back(borrowingOfRows(original, hidden));
        }
    }
    return found;
}

std::vector<Borrowing> borrowingsWithinRows(const ChangeSample& sample, const DownstreamRules::Hidden& hidden) {
    std::vector<Borrowing> found;
    for (const std::string& name : hidden.columns) {
        const std::optional<std::size_t> original = sql::indexIn(sample.columns, name);
        for (std::size_t i = 0; original && i < sample.columns.size(); ++i) {
            if (i != *original && (overlaps(sample, i, *original, hidden.columns) || mirrors(sample, i, *original))) {
                found.push_back({Kind::Values, sample.columns[i], hidden.names, hidden.columnNames.at(name)});
            }
        }
    }
    return found;
}

std::vector<Borrowing> borrowingsFrom(const ProtectedTable& original, const ChangeSample& sample, Source& source,
                                      HiddenValueHistory& history) {
    ValueSearch search(original, sample);
    if (!search.worthwhile()) {
        return {};
    }
    const bool complete = source.peek(original.table.name, std::bind_front(&ValueSearch::meet, &search), {});
    search.recall(history);
    return search.findings(complete);
}

ProtectedTable withVanishedColumns(ProtectedTable original, const std::vector<std::string>& present) {
    const Names olds = columnNamesOf(original.table);
    std::size_t next = 0;
    for (const std::string& column : olds) {
        const std::optional<std::size_t> place = sql::indexIn(present, column);
        const bool renamed = !place && next < present.size() && !sql::isAmong(present[next], olds);
        if (place || renamed) {
            original.hidden.columns.erase(column);
            next = place.value_or(next) + 1;
        }
    }
    original.hidden.table = false;
    return original;
}

std::vector<Borrowing> borrowingsFromVanished(const ProtectedTable& original, const std::vector<std::string>& columns) {
    const DownstreamRules::Hidden& hidden = original.hidden;
    const Names names = namesOf(hidden, hidden.table ? columnNamesOf(original.table)
                                                     : Names(hidden.columns.begin(), hidden.columns.end()));
    const auto borrowingBy = [&](const std::string& name) {
        return Borrowing{Kind::Values, name, hidden.names, names};
    };
    return names.empty() ? std::vector<Borrowing>() : mapEach(columns, borrowingBy);
}

std::vector<Borrowing> borrowingsOfIndex(const SchemaObject& index, const std::vector<SchemaObject>& objects,
                                         const DownstreamRules& downstream) {
    const std::string arguments(sql::firstGroupOf(index.sql));
    std::map<std::string, std::string> feeders; // By table, all the SQL that says which of its columns are indexed.
    for (const SchemaObject& object : objects) {
        const bool content = object.type != ObjectType::Trigger && object.name != index.name &&
                             sql::mentions(arguments, object.name) && sql::mentions(arguments, "content");
        const bool fills = object.type == ObjectType::Trigger && sql::isAmong(index.name, object.uses);
        if (content && object.type == ObjectType::Table) {
            feeders[object.name] += " " + arguments;
        }
        for (const std::string& table : content || fills ? object.uses : Names()) {
            feeders[table] += " " + arguments + " " + object.sql;
        }
    }
    std::vector<Borrowing> found;
    for (const SchemaObject& table : objects) {
        if (table.type != ObjectType::Table || !table.owner.empty()) {
            continue;
        }
        const bool feeds = feeders.contains(table.name);
        const std::string& text = feeds ? feeders.at(table.name) : arguments;
        const Names indexed = allWhere(columnNamesOf(table), [&](const std::string& column) {
            return sql::mentions(text, column) || (feeds && sql::mentions(text, "*"));
        });
        if (!feeds && (indexed.empty() || !feeders.empty())) {
            continue;
        }
        const DownstreamRules::Hidden hidden = downstream.hiddenOf(table);
        if (std::ranges::any_of(indexed, [&](const std::string& column) { return hidden.columns.contains(column); }) ||
            (feeds && (hidden.table || hidden.unlisted || hidden.rows))) {
            found.push_back({Kind::Index, index.name, hidden.names, namesOf(hidden, indexed)});
        }
    }
    return found;
}

} // namespace redoweave
