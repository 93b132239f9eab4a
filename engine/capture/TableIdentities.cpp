#include "engine/capture/TableIdentities.h"

#include "engine/base/MemberCoding.h"
#include "engine/base/Sqlite.h"
#include "engine/model/Renaming.h"
#include "engine/model/TableSimilarity.h"

#include <algorithm>

namespace redoweave {
namespace {

/// How long a migration may go on filling its new columns.
constexpr Duration scanLength = 1h;

/// A trigger may have the name of a table, so its key gets a prefix.
std::string keyOf(const SchemaObject& object) {
    return object.type == ObjectType::Trigger ? '\0' + object.name : object.name;
}

void noteRename(std::vector<std::string>& formerNames, const std::string& from, const std::string& to, bool matters) {
    if (matters && !sql::isAmong(from, formerNames)) {
        formerNames.push_back(from);
    }
    std::erase(formerNames, to);
}

/// Where one alteration takes a hidden column away and brings others, any of those may be the same under a new name.
std::vector<Borrowing> heirsOfHiddenColumns(const SchemaChange& change, const std::vector<std::string>& added,
                                            const DownstreamRules& downstream) {
    std::vector<std::string> fates = columnNamesOf(*change.before);
    followAlteration(change, fates);
    if (added.empty() || !contains(fates, "")) {
        return {};
    }
    const DownstreamRules::Hidden hidden = downstream.hiddenOf(*change.before);
    std::vector<Borrowing> borrowings;
    for (std::size_t i = 0; i < fates.size(); ++i) {
        const std::string& lost = change.before->columns[i].name;
        for (const std::string& column :
             fates[i].empty() && hidden.columns.contains(lost) ? added : std::vector<std::string>()) {
            borrowings.push_back({Borrowing::Kind::Values, column, hidden.names, hidden.columnNames.at(lost)});
        }
    }
    return borrowings;
}

/// Records all the names of the columns that rules know, and that the table has lost by now.
void noteDroppedColumns(Ancestry& ancestry, const SchemaChange& change, const DownstreamRules& downstream) {
    const SchemaObject& before = *change.before;
    std::vector<std::string> dropped = before.ancestry.formerNamesOf("");
    for (std::size_t i = 0; i < before.columns.size(); ++i) {
        const std::string& column = before.columns[i].name;
        for (const std::string& name : concatenated(before.ancestry.formerNamesOf(column), {column})) {
            if (!contains(change.columnSources, i) && downstream.knowsColumn(name) && !sql::isAmong(name, dropped)) {
                dropped.push_back(name);
            }
        }
    }
    if (!dropped.empty()) {
        ancestry.formerColumns[""] = std::move(dropped);
    }
}

} // namespace

void members(auto& io, TableIdentities::UnsearchedColumns& unsearched) {
    code(io, unsearched.columns, unsearched.empty, unsearched.searchesLeft, unsearched.scanned, unsearched.scannedUntil,
         unsearched.wasNew);
}

void members(auto& io, DownstreamRules::Guard& guard) {
    code(io, guard.element, guard.table, guard.column);
}

void TableIdentities::UnsearchedColumns::beginScan(Time now) {
    sql::addNames(scanned, columns);
    scannedUntil = now + scanLength;
    wasNew = wasNew || empty;
}

TableIdentities::TableIdentities(ByteReader& in) : m_ancestries(decodeAncestries(in)) {
    code(in, m_unsearched, m_guards, m_dropped);
}

void TableIdentities::write(ByteWriter& out) const {
    encode(out, m_ancestries);
    code(out, m_unsearched, m_guards, m_dropped);
}

const Ancestry* TableIdentities::ancestryOf(const std::string& table) const {
    const auto found = m_ancestries.find(table);
    return found != m_ancestries.end() ? &found->second : nullptr;
}

SchemaObject TableIdentities::stamped(SchemaObject object) const {
    object.ancestry = entryOrDefault(m_ancestries, object.table);
    if (const Ancestry* own = object.type == ObjectType::Trigger ? ancestryOf(keyOf(object)) : nullptr) {
        object.ancestry.borrowings = own->borrowings;
    }
    return object;
}

void TableIdentities::store(const std::string& key, Ancestry ancestry) {
    if (ancestry.empty()) {
        m_generation += m_ancestries.erase(key);
    } else {
        m_ancestries[key] = std::move(ancestry);
        ++m_generation;
    }
}

void TableIdentities::forgetFormerName(const std::string& table, const std::string& name) {
    Ancestry ancestry = m_ancestries.at(table);
    std::erase_if(ancestry.formerNames, [&](const std::string& former) { return sql::sameName(former, name); });
    store(table, std::move(ancestry));
}

bool TableIdentities::addBorrowing(const SchemaObject& object, const Borrowing& borrowing) {
    std::vector<Borrowing>& borrowings = m_ancestries[keyOf(object)].borrowings;
    // The user may have decided about it since it was first found.
    const auto isSame = [&](Borrowing known) {
        known.fromFirstRow = borrowing.fromFirstRow;
        return known == borrowing;
    };
    if (std::ranges::any_of(borrowings, isSame)) {
        return false;
    }
    borrowings.push_back(borrowing);
    ++m_generation;
    return true;
}

const TableIdentities::UnsearchedColumns* TableIdentities::unsearched(const std::string& table) const {
    const auto found = m_unsearched.find(table);
    return found != m_unsearched.end() ? &found->second : nullptr;
}

void TableIdentities::setUnsearched(const std::string& table, UnsearchedColumns unsearched) {
    if (unsearched.columns.empty() && unsearched.scanned.empty()) {
        m_generation += m_unsearched.erase(table);
    } else {
        m_unsearched[table] = std::move(unsearched);
        ++m_generation;
    }
}

bool TableIdentities::endScans(Time now) {
    bool goesOn = false;
    for (auto entry = m_unsearched.begin(); entry != m_unsearched.end();) {
        UnsearchedColumns& table = entry->second;
        if (!table.scanned.empty() && table.scannedUntil <= now) {
            table.scanned.clear();
            ++m_generation;
        }
        goesOn = goesOn || !table.scanned.empty();
        entry = table.columns.empty() && table.scanned.empty() ? m_unsearched.erase(entry) : std::next(entry);
    }
    return goesOn;
}

SchemaChange TableIdentities::follow(SchemaChange change, const DownstreamRules& downstream) {
    if (change.before) {
        change.before = stamped(*change.before);
    }
    if (change.before && change.after) {
        alter(change, downstream);
    } else if (change.before && change.before->type != ObjectType::Index) {
        if (change.before->type == ObjectType::Table && downstream.knowsTable(*change.before, true) &&
            !downstream.hiddenOf(*change.before).columns.empty()) {
            m_dropped[change.before->name] = columnNamesOf(*change.before);
            ++m_generation;
        }
        store(keyOf(*change.before), {});
        setUnsearched(keyOf(*change.before), {});
    } else if (change.after && change.after->type == ObjectType::Table && change.after->owner.empty()) {
        // A source may know the names that a table had while the capture did not take it.
        store(change.after->name, {change.after->ancestry.formerNames});
        setUnsearched(change.after->name,
                      downstream.empty() ? UnsearchedColumns() : UnsearchedColumns{columnNamesOf(*change.after), true});
    }
    if (change.after && change.after->type == ObjectType::Table) {
        inheritFromDropped(*change.after, downstream);
    }
    if (change.after) {
        change.after = stamped(*change.after);
    }
    return change;
}

/// A table that takes a dropped one's name is that table to the rules, as if it had been altered.
void TableIdentities::inheritFromDropped(const SchemaObject& table, const DownstreamRules& downstream) {
    const auto dropped = m_dropped.extract(table.name);
    if (dropped.empty()) {
        return;
    }
    SchemaChange change{table, table};
    change.before->columns = mapEach(dropped.mapped(), [](const std::string& name) { return Column{name}; });
    std::vector<std::string> added;
    for (const Column& column : table.columns) {
        change.columnSources.push_back(sql::indexIn(dropped.mapped(), column.name));
        if (!change.columnSources.back()) {
            added.push_back(column.name);
        }
    }
    Ancestry ancestry = stamped(table).ancestry;
    appendAll(ancestry.borrowings, heirsOfHiddenColumns(change, added, downstream));
    noteDroppedColumns(ancestry, change, downstream);
    store(table.name, std::move(ancestry));
    ++m_generation;
}

void TableIdentities::alter(const SchemaChange& change, const DownstreamRules& downstream) {
    const SchemaObject& before = *change.before;
    const SchemaObject& after = *change.after;
    Ancestry ancestry{before.ancestry.formerNames};
    if (before.name != after.name) {
        // A pattern that fits the name of a scratch table is not meant for what becomes of that table.
        const SchemaObject bare{.table = before.table, .schema = before.schema, .native = before.native};
        noteRename(ancestry.formerNames, before.name, after.name,
                   downstream.knowsTable(bare, isScratchTableOf(before, after)));
    }
    std::vector<std::string> added;
    std::vector<std::string> unsearched; // A new type's USING clause can fill a column from any other.
    for (std::size_t i = 0; i < after.columns.size(); ++i) {
        const std::string& name = after.columns[i].name;
        if (!change.columnSources[i]) {
            added.push_back(name);
            continue;
        }
        const Column& source = before.columns[*change.columnSources[i]];
        const std::string& old = source.name;
        if (change.needsCopy && source.native && source.native->type != after.columns[i].native->type) {
            unsearched.push_back(name);
        }
        std::vector<std::string> names = before.ancestry.formerNamesOf(old);
        noteRename(names, old, name, old != name && downstream.knowsColumn(old));
        if (!names.empty()) {
            ancestry.formerColumns[name] = std::move(names);
        }
    }
    noteDroppedColumns(ancestry, change, downstream);
    ancestry.borrowings = heirsOfHiddenColumns(change, added, downstream);
    for (Borrowing borrowing : before.ancestry.borrowings) {
        if (std::vector<std::string> column{borrowing.borrower}; borrowing.kind == Borrowing::Kind::Values) {
            followAlteration(change, column);
            borrowing.borrower = column.front();
        }
        if (borrowing.kind != Borrowing::Kind::Values || !borrowing.borrower.empty()) {
            ancestry.borrowings.push_back(std::move(borrowing));
        }
    }

    UnsearchedColumns young = entryOrDefault(m_unsearched, before.name);
    for (std::vector<std::string>* columns : {&young.columns, &young.scanned}) {
        followAlteration(change, *columns);
        std::erase(*columns, "");
    }
    appendAllOnce(unsearched, added);
    if (!unsearched.empty() && !downstream.empty() && after.owner.empty()) {
        appendAllOnce(young.columns, unsearched);
        young.searchesLeft = UnsearchedColumns().searchesLeft;
        young.wasNew = young.empty;
    }
    store(before.name, {});
    store(after.name, std::move(ancestry));
    setUnsearched(before.name, {});
    setUnsearched(after.name, std::move(young));
}

std::vector<DownstreamRules::Guard> TableIdentities::lostAmong(const std::map<DownstreamRules::Guard, bool>& guards) {
    m_generation += std::erase_if(m_guards, [&](const auto& guard) { return !guards.contains(guard); });
    std::vector<DownstreamRules::Guard> lost;
    for (const auto& [guard, matches] : guards) {
        if (matches) {
            m_generation += m_guards.insert(guard).second ? 1U : 0U;
        } else if (m_guards.contains(guard)) {
            lost.push_back(guard);
        }
    }
    return lost;
}

} // namespace redoweave
