#include "engine/backends/sqlite/schema/Lineage.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/TableDefinition.h"
#include "engine/model/Renaming.h"
#include "engine/model/TableSimilarity.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

using Sources = std::vector<std::optional<std::size_t>>;

/// The distinct values that each column has in a table's first rows, NULL apart.
class RowSample {
public:
    RowSample() = default;
    RowSample(const SampledSchema& side, const StoredTable& table, bool asStored = false)
        : m_key(table.layout->object.key), m_asStored(asStored) {
        const std::vector<std::string>& columns = table.layout->shape.columns();
        for (const StoredRow& row : side.firstRows(table, asStored)) {
            ++m_rows;
            for (std::size_t i = 0; i < columns.size(); ++i) {
                // A column of another type may have turned a number into its digits.
                if (const Value& value = row.values()[i]; value.type == ValueType::Integer) {
                    m_values[columns[i]].insert(StoredRow::bytesOf({Value::ofText(std::to_string(value.integer))}));
                } else if (value.type != ValueType::Null) {
                    m_values[columns[i]].insert(StoredRow::bytesOf({value}));
                }
            }
        }
    }

    [[nodiscard]] bool empty() const { return m_rows == 0; }
    [[nodiscard]] bool asStored() const { return m_asStored; }
    [[nodiscard]] bool hasValues(const std::string& column) const { return m_values.contains(column); }

    /// How many values two columns share. 0 unless that is over half of the smaller set and a quarter of the larger.
    /// Just half will do where a value is too long to recur by chance.
    [[nodiscard]] std::size_t common(const std::string& column, const RowSample& other,
                                     const std::string& otherColumn) const {
        if (!hasValues(column) || !other.hasValues(otherColumn)) {
            return 0;
        }
        const std::set<std::string>& ours = m_values.at(column);
        const std::set<std::string>& theirs = other.m_values.at(otherColumn);
        std::vector<std::string> shared;
        std::ranges::set_intersection(ours, theirs, std::back_inserter(shared));
        const bool telling = std::ranges::any_of(shared, [](const std::string& value) { return value.size() > 12; });
        const bool most = 2 * shared.size() + (telling ? 1 : 0) > std::min(ours.size(), theirs.size());
        return most && 4 * shared.size() >= std::max(ours.size(), theirs.size()) ? shared.size() : 0;
    }

    [[nodiscard]] bool hasSameRowsAs(const RowSample& other) const {
        return (empty() && other.empty()) || sharesRowsWith(other);
    }

    /// Whether most of the columns that have values in both, by their names, have the same ones.
    [[nodiscard]] bool sharesRowsWith(const RowSample& other) const {
        int balance = 0;
        for (const auto& [column, values] : m_values) {
            balance += !other.hasValues(column) ? 0 : common(column, other, column) > 0 ? 1 : -1;
        }
        return balance > 0;
    }

    /// Whether the other sample has just the same values under the same names, and some of them outside the key. It may
    /// lack one column.
    [[nodiscard]] bool isCopiedIn(const RowSample& other) const {
        std::size_t lacking = 0;
        bool beyondKey = false;
        for (const auto& [column, values] : m_values) {
            if (other.hasValues(column) && other.m_values.at(column) != values) {
                return false;
            }
            lacking += other.hasValues(column) ? 0U : 1U;
            beyondKey = beyondKey || (other.hasValues(column) && !sql::isAmong(column, m_key));
        }
        return beyondKey && lacking <= 1;
    }

    /// Whether the other sample has as many rows, or shares some value with this one outside the key.
    [[nodiscard]] bool mayHaveBecome(const RowSample& other) const {
        return m_rows == 0 || m_rows == other.m_rows || sharesRowsWith(other) ||
               std::ranges::any_of(m_values, [&](const auto& entry) {
                   const auto theirs = other.m_values.find(entry.first);
                   return !sql::isAmong(entry.first, m_key) && theirs != other.m_values.end() &&
                          std::ranges::any_of(entry.second,
                                              [&](const std::string& value) { return theirs->second.contains(value); });
               });
    }

private:
    std::vector<std::string> m_key;
    bool m_asStored = false;
    std::size_t m_rows = 0;
    std::map<std::string, std::set<std::string>> m_values;
};

bool alike(const Column& left, const Column& right) {
    return left.type == right.type && left.generated == right.generated;
}

Sources matchColumns(const SchemaObject& before, const RowSample& oldRows, const SchemaObject& after,
                     const RowSample& newRows) {
    const std::vector<std::string> oldNames = columnNamesOf(before);
    const std::vector<std::string> newNames = columnNamesOf(after);
    Sources sources(after.columns.size());
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const std::optional<std::size_t> namesake = sql::indexIn(oldNames, newNames[i]);
        sources[i] =
            namesake && before.columns[*namesake].generated == after.columns[i].generated ? namesake : std::nullopt;
    }
    // A column may have made way for a new one of its name.
    for (std::size_t i = 0; i < std::min(oldNames.size(), newNames.size()); ++i) {
        const auto namesake = std::find(sources.begin(), sources.end(), i);
        if (!sql::isAmong(newNames[i], oldNames) && namesake != sources.end() &&
            oldRows.common(oldNames[i], newRows, newNames[i]) > 0 &&
            oldRows.common(oldNames[i], newRows, oldNames[i]) == 0) {
            std::swap(sources[i], *namesake);
        }
    }
    // Each name that has gone takes the new column that `scoreOf` puts highest above 0.
    const auto matchRenamed = [&](const auto& scoreOf) {
        for (std::size_t old = 0; old < oldNames.size(); ++old) {
            std::pair<std::size_t, std::optional<std::size_t>> best;
            const bool free = !sql::isAmong(oldNames[old], newNames) && std::ranges::count(sources, old) == 0;
            for (std::size_t i = 0; free && i < sources.size(); ++i) {
                const std::size_t score = sources[i] || sql::isAmong(newNames[i], oldNames)
                                              ? 0
                                              : scoreOf(before.columns[old], after.columns[i]);
                best = score > best.first ? std::pair(score, std::optional(i)) : best;
            }
            if (best.second) {
                sources[*best.second] = old;
            }
        }
    };
    const auto likeness = [](const Column& old, const Column& now) -> std::size_t {
        return !alike(old, now) ? 0 : old.notNull == now.notNull && old.defaultSql == now.defaultSql ? 2 : 1;
    };
    matchRenamed([&](const Column& old, const Column& now) {
        const std::size_t common = oldRows.common(old.name, newRows, now.name);
        return common > 0 ? 3 * common + likeness(old, now) : 0;
    });
    // Differing values rule a match out only where both samples are of the same rows.
    const bool sameRows = oldRows.sharesRowsWith(newRows);
    matchRenamed([&](const Column& old, const Column& now) -> std::size_t {
        if (sameRows && (oldRows.hasValues(old.name) || (newRows.hasValues(now.name) && !newRows.asStored()))) {
            return 0;
        }
        const bool inPlace = sql::indexIn(oldNames, old.name) == sql::indexIn(newNames, now.name) &&
                             old.generated == now.generated &&
                             sql::affinityOf(old.type, false) == sql::affinityOf(now.type, false);
        return 2 * likeness(old, now) + (inPlace ? 1 : 0);
    });
    return sources;
}

class TableMatcher {
public:
    TableMatcher(const SampledSchema& before, const SampledSchema& after) : m_before(before), m_after(after) {}

    TableMatches trace() {
        std::vector<std::string> newcomers;
        for (const std::string& name : m_after.schema.tableOrder) {
            if (keepsItsName(name)) {
                link(name, name);
            } else {
                newcomers.push_back(name);
            }
        }
        auto gone = allWhere(m_before.schema.tableOrder, [&](const std::string& name) { return !keepsItsName(name); });
        for (const auto test : {&TableMatcher::isKnownAs, &TableMatcher::isRenamed, &TableMatcher::isCopied,
                                &TableMatcher::hasOnlyItsValues}) {
            std::erase_if(gone, [&](const std::string& old) {
                return std::ranges::any_of(newcomers, [&](const std::string& now) {
                    return old != now && !m_matches.lineages.contains(now) && (this->*test)(old, now) && link(old, now);
                });
            });
        }
        for (const std::string& old : gone) {
            followScratchTable(old);
        }
        return std::move(m_matches);
    }

private:
    [[nodiscard]] const StoredTable& oldTable(const std::string& name) const { return m_before.schema.tables.at(name); }
    [[nodiscard]] const StoredTable& newTable(const std::string& name) const { return m_after.schema.tables.at(name); }
    [[nodiscard]] const SchemaObject& oldObject(const std::string& name) const { return oldTable(name).layout->object; }
    [[nodiscard]] const SchemaObject& newObject(const std::string& name) const { return newTable(name).layout->object; }

    /// The name of an old table and those of its columns after the changes that are known.
    [[nodiscard]] std::pair<std::string, std::vector<std::string>> knownNamesOf(std::string table) const {
        std::vector<std::string> columns = columnNamesOf(oldObject(table));
        for (const SchemaChange& change : m_before.laterChanges) {
            if (change.before && change.before->type == ObjectType::Table && change.before->name == table) {
                if (!change.after) {
                    return {};
                }
                followAlteration(change, columns);
                table = change.after->name;
            }
        }
        return {table, columns};
    }

    /// Whether both schemas have one table under this name. They have two where a rebuild's scratch table was renamed
    /// into place, and the next rebuild has begun.
    [[nodiscard]] bool keepsItsName(const std::string& name) const {
        if (!m_before.schema.tables.contains(name) || !m_after.schema.tables.contains(name)) {
            return false;
        }
        return std::ranges::none_of(m_after.schema.tableOrder, [&](const std::string& now) {
            return !m_before.schema.tables.contains(now) && isScratchTableOf(oldObject(name), newObject(now)) &&
                   ((oldTable(name).root != newTable(name).root && isRenamed(name, now)) ||
                    (hasSameRows(name, now) && !hasSameRows(name, name) && RowSample(m_after, newTable(name)).empty()));
        });
    }

    [[nodiscard]] bool isKnownAs(const std::string& old, const std::string& now) const {
        return knownNamesOf(old).first == now;
    }

    /// Returns false where the two have no stored column in common.
    bool link(const std::string& old, const std::string& now) {
        const std::vector<std::string> oldNames = columnNamesOf(oldObject(old));
        const std::vector<std::string> newNames = columnNamesOf(newObject(now));
        const bool onlyAppends =
            std::mismatch(oldNames.begin(), oldNames.end(), newNames.begin(), newNames.end()).first == oldNames.end();
        const bool inPlace = oldTable(old).root == newTable(now).root;
        Sources sources = onlyAppends ? matchColumns(oldObject(old), {}, newObject(now), {})
                                      : matchColumns(oldObject(old), {m_before, oldTable(old), inPlace}, newObject(now),
                                                     {m_after, newTable(now), inPlace});
        const std::vector<std::string> known = knownNamesOf(old).second;
        for (std::size_t i = 0; i < known.size(); ++i) {
            if (const auto column = known[i] != oldNames[i] ? sql::indexIn(newNames, known[i]) : std::nullopt) {
                std::replace(sources.begin(), sources.end(), std::optional(i), std::optional<std::size_t>());
                sources[*column] = i;
            }
        }
        if (std::ranges::none_of(
                sources, [&](const auto& source) { return source && !oldObject(old).columns[*source].generated; })) {
            return false;
        }
        m_matches.lineages[now] = {old, sources};
        return true;
    }

    [[nodiscard]] bool hasSameRows(const std::string& old, const std::string& now) const {
        return RowSample(m_before, oldTable(old)).hasSameRowsAs({m_after, newTable(now)});
    }

    /// ALTER TABLE writes a new name in double quotes, so a table with another spelling was created under its name.
    [[nodiscard]] bool mayBeRenamed(const std::string& now) const {
        return newObject(now).sql.starts_with("CREATE TABLE \"");
    }

    /// A rename keeps the root page, but a new table may also get that of a dropped one.
    [[nodiscard]] bool isRenamed(const std::string& old, const std::string& now) const {
        return oldTable(old).root == newTable(now).root && mayBeRenamed(now) &&
               (columnNamesOf(oldObject(old)) == columnNamesOf(newObject(now))
                    ? RowSample(m_before, oldTable(old)).mayHaveBecome({m_after, newTable(now)})
                    : resembles(newObject(now), oldObject(old)) && hasSameRows(old, now));
    }

    /// Whether the rows moved to `now` by a rebuild under a new name, or by a rename and a VACUUM.
    [[nodiscard]] bool isCopied(const std::string& old, const std::string& now) const {
        const bool sameColumns = columnNamesOf(oldObject(old)) == columnNamesOf(newObject(now));
        return resembles(newObject(now), oldObject(old)) && hasSameRows(old, now) &&
               ((sameColumns && mayBeRenamed(now)) || isScratchTableOf(newObject(now), oldObject(old)) ||
                !RowSample(m_before, oldTable(old)).empty());
    }

    /// Where most columns have been renamed too, the table's name or root page says where to look for its values.
    [[nodiscard]] bool hasOnlyItsValues(const std::string& old, const std::string& now) const {
        SchemaObject namesake = newObject(now);
        namesake.columns = oldObject(old).columns;
        if (!isScratchTableOf(namesake, oldObject(old)) && !isScratchTableOf(oldObject(old), namesake) &&
            !(oldTable(old).root == newTable(now).root && mayBeRenamed(now))) {
            return false;
        }
        const RowSample oldRows(m_before, oldTable(old));
        const RowSample newRows(m_after, newTable(now));
        const std::vector<std::string> newNames = columnNamesOf(newObject(now));
        const auto found = std::ranges::count_if(namesake.columns, [&](const Column& column) {
            return std::ranges::any_of(
                newNames, [&](const std::string& name) { return oldRows.common(column.name, newRows, name) > 0; });
        });
        return 2 * found > std::ssize(namesake.columns);
    }

    /// Whether one old table has just the rows of another under a new definition, as a scratch table of any name has
    /// once it is filled. Two tables that are alike in everything are more likely twins.
    [[nodiscard]] bool isWholeCopy(const std::string& copy, const std::string& original) const {
        return copy == m_before.freshTable &&
               !sql::sameStatement(sql::firstGroupOf(oldObject(copy).sql),
                                   sql::firstGroupOf(oldObject(original).sql)) &&
               RowSample(m_before, oldTable(original)).isCopiedIn({m_before, oldTable(copy)}) &&
               m_before.rowCount(oldTable(copy)) == m_before.rowCount(oldTable(original));
    }

    /// A rebuild in several commits ends with the drop of the original or of its scratch table, either of which `old`
    /// may be. The newer of the two is the last table that was created.
    void followScratchTable(const std::string& old) {
        const std::string& last = m_before.schema.tableOrder.back();
        const auto related = [](const SchemaObject& one, const SchemaObject& other) {
            return isScratchTableOf(one, other) || isScratchTableOf(other, one);
        };
        if (old == last) { // The scratch table has taken the original's name, or been given up.
            if (std::ranges::any_of(m_matches.lineages, [&](const auto& lineage) {
                    const StoredTable& now = newTable(lineage.first);
                    return isScratchTableOf(oldObject(old), now.layout->object) &&
                           now.root != oldTable(lineage.second.before).root;
                })) {
                m_matches.superseded.insert(old);
            }
            return;
        }
        const auto heir = std::find_if(m_matches.lineages.begin(), m_matches.lineages.end(),
                                       [&](const auto& lineage) { return lineage.second.before == last; });
        if (heir != m_matches.lineages.end() && hasSameRows(old, heir->first) &&
            (related(oldObject(old), oldObject(last)) || related(oldObject(old), newObject(heir->first)) ||
             isWholeCopy(last, old)) &&
            link(old, heir->first)) {
            m_matches.superseded.insert(last);
        }
    }

    const SampledSchema& m_before;
    const SampledSchema& m_after;
    TableMatches m_matches;
};

} // namespace

TableMatches matchTables(const SampledSchema& before, const SampledSchema& after) {
    return TableMatcher(before, after).trace();
}

bool haveSameRows(const SampledSchema& before, const SampledSchema& after, const std::string& table) {
    return RowSample(before, before.schema.tables.at(table)).hasSameRowsAs({after, after.schema.tables.at(table)});
}

std::vector<std::optional<std::size_t>> matchColumns(const SchemaObject& before, const SchemaObject& after) {
    return matchColumns(before, {}, after, {});
}

} // namespace redoweave::sqlite
