#include "engine/capture/SchemaTracker.h"

#include "engine/base/Sqlite.h"
#include "engine/base/notices/Migrations.h"
#include "engine/model/Renaming.h"
#include "engine/model/TableSimilarity.h"
#include "engine/rules/Withholding.h"

#include <algorithm>

namespace redoweave {
namespace {

constexpr std::size_t rowsSampled = 32;
/// With this many different values in one transaction, a column has had its backfill.
constexpr std::size_t valuesOfBackfill = 8;

bool isPlainTable(const SchemaObject& object) {
    return object.type == ObjectType::Table && object.owner.empty();
}

bool includesTable(const std::vector<ProtectedTable>& originals, const std::string& name) {
    return std::ranges::any_of(originals, [&](const ProtectedTable& original) { return original.table.name == name; });
}

} // namespace

ChangeSink& SchemaTracker::before(ChangeSink& next, Input input) {
    m_next = &next;
    m_input = input;
    m_departed.clear();
    m_vanished.clear();
    m_stamper.before(next);
    return *this;
}

std::vector<SchemaObject> SchemaTracker::stampedDefinitions() const {
    return mapEach(m_definitions, [this](const SchemaObject& object) {
        SchemaObject stamped = m_identities.stamped(object);
        if (m_identities.ancestryOf(object.name) == nullptr) { // The stream may not have this table.
            stamped.ancestry.formerNames = object.ancestry.formerNames;
        }
        return stamped;
    });
}

std::vector<ProtectedTable> SchemaTracker::originals() const {
    std::vector<ProtectedTable> found;
    for (SchemaObject& table : stampedDefinitions()) {
        if (DownstreamRules::Hidden hidden =
                isPlainTable(table) ? m_downstream->hiddenOf(table) : DownstreamRules::Hidden();
            hidden.anything() || hidden.renamed) {
            found.push_back({std::move(table), std::move(hidden)});
        }
    }
    return found;
}

void SchemaTracker::readDefinitions() {
    m_definitions = m_downstream->empty() ? std::vector<SchemaObject>() : m_source.definitions();
    m_indexesStale = m_historyStale = true;
    m_scanner.reset();
    m_hiddenByShape.clear();
}

void SchemaTracker::caughtUp() {
    if (!m_identities.endScans(m_clock.now())) {
        m_scanner.reset();
    }
    // A new table's rows are searched when they are copied, which an apply that is off may put off for days.
    const auto awaitsCopy = [&](const SchemaObject& table) {
        const TableIdentities::UnsearchedColumns* unsearched = m_identities.unsearched(table.name);
        bool hasRows = false;
        return table.native && unsearched != nullptr && unsearched->empty &&
               m_source.peek(
                   table.name, [&](const auto&...) { hasRows = true; }, 1) &&
               hasRows;
    };
    if (m_history.isReviewDue() && std::ranges::none_of(m_definitions, awaitsCopy)) {
        m_history.forgetSuperseded();
    }
    if (std::exchange(m_historyStale, false) || m_history.isReviewDue()) {
        m_history.review(originals(), m_source);
    }
    m_history.readNext(m_source);
}

/// The present originals, and those that the open transaction has dropped or renamed.
std::vector<ProtectedTable> SchemaTracker::originalsSinceBegin() const {
    std::vector<ProtectedTable> all = m_originalsBefore.value_or(std::vector<ProtectedTable>());
    for (ProtectedTable& original : originals()) {
        if (!includesTable(all, original.table.name)) {
            all.push_back(std::move(original));
        }
    }
    return all;
}

std::vector<SchemaChange> SchemaTracker::adopt(std::shared_ptr<const DownstreamRules> downstream) {
    m_downstream = std::move(downstream);
    readDefinitions();
    m_described.clear();
    for (const SchemaObject& object : m_definitions) {
        m_described.emplace(object.type, object.name);
    }
    reviewGuards();
    return reviewIndexes();
}

void SchemaTracker::reviewGuards() {
    ++m_reviews;
    m_alerts.clear();
    for (const DownstreamRules::Guard& guard : m_identities.lostAmong(m_downstream->guardsOver(stampedDefinitions()))) {
        m_alerts.push_back(guard.column.empty() ? notices::ruleLostTable(guard.element, guard.table)
                                                : notices::ruleLostColumn(guard.element, guard.table, guard.column));
    }
}

KnownTables SchemaTracker::knownTables() const {
    KnownTables known{m_identities.ancestries()};
    for (const SchemaObject& table : stampedDefinitions()) {
        if (isPlainTable(table) && (!table.ancestry.formerNames.empty() || m_downstream->knowsTable(table))) {
            known.columns[table.name] = columnNamesOf(table);
        }
        if (isPlainTable(table) && !table.ancestry.empty()) {
            known.ancestries.try_emplace(table.name, table.ancestry);
        }
    }
    return known;
}

/// A virtual table keeps a borrowing for as long as it exists, since the values stay in it whatever fills it later.
std::vector<SchemaChange> SchemaTracker::reviewIndexes() {
    std::vector<SchemaChange> changes;
    const auto isIndex = [](const SchemaObject& object) { return object.type == ObjectType::VirtualTable; };
    if (!std::exchange(m_indexesStale, false) || std::ranges::none_of(m_definitions, isIndex)) {
        return changes;
    }
    const std::vector<SchemaObject> objects = stampedDefinitions();
    for (const SchemaObject& index : objects) {
        if (!isIndex(index)) {
            continue;
        }
        std::vector<Borrowing> borrowings = borrowingsOfIndex(index, objects, *m_downstream);
        if (!borrowings.empty() && index.ancestry.borrowings.empty()) {
            m_remarks.push_back(
                notices::indexWithheld(index.name, borrowings.front().tables.front(), ruleNaming(index.name)));
        }
        for (const SchemaObject& part : objects) {
            if (part.owner == index.name) {
                borrowings.insert(borrowings.end(), part.ancestry.borrowings.begin(), part.ancestry.borrowings.end());
            }
        }
        // Objects that use the virtual table are withdrawn before it, and its own data tables last.
        for (auto object = objects.rbegin(); object != objects.rend(); ++object) {
            if (&*object != &index && object->owner != index.name && !sql::isAmong(index.name, object->uses)) {
                continue;
            }
            const Ancestry before = m_identities.stamped(*object).ancestry;
            const auto added = std::ranges::count_if(
                borrowings, [&](const Borrowing& borrowing) { return m_identities.addBorrowing(*object, borrowing); });
            if (added > 0 && m_described.contains({object->type, object->name})) {
                changes.push_back(restampOf(*object, before, m_identities.stamped(*object).ancestry));
            }
        }
    }
    return changes;
}

void SchemaTracker::sendReviewedIndexes() {
    for (const SchemaChange& change : reviewIndexes()) {
        m_next->add(change);
    }
}

void SchemaTracker::noteDepartures() {
    m_departed.clear();
    for (ProtectedTable original : *m_originalsBefore) {
        if (!original.table.native) {
            continue;
        }
        const auto now = std::ranges::find_if(m_definitions, [&](const SchemaObject& table) {
            return table.name == original.table.name || sql::isAmong(original.table.name, table.ancestry.formerNames);
        });
        if (now == m_definitions.end()) {
            m_departed.push_back(original);
            // Tables that a pattern excludes may come and go all day.
            original.hidden.table = original.hidden.table && m_downstream->knowsTable(original.table, true);
        } else {
            original = withVanishedColumns(std::move(original), columnNamesOf(*now));
        }
        if ((original.hidden.table || !original.hidden.columns.empty()) &&
            !includesTable(m_vanished, original.table.name)) {
            m_vanished.push_back(std::move(original));
        }
    }
}

void SchemaTracker::noteScratchTables() {
    const std::vector<ProtectedTable> all = originals();
    for (const SchemaObject& table : all.empty() ? std::vector<SchemaObject>() : m_definitions) {
        for (const auto& [original, hidden, displaced] : all) {
            if (isPlainTable(table) && hidden.anything() && table.name != original.name &&
                table.columns.size() >= original.columns.size() && resembles(original, table) &&
                isScratchTableOf(table, original)) {
                m_identities.addBorrowing(table, borrowingOfRows(original, hidden));
            }
        }
    }
}

/// Records the borrowings that can be told of a new table before its first row.
void SchemaTracker::noteBorrowingsOf(const SchemaChange& creation) {
    const SchemaObject& table = *creation.after;
    std::vector<SchemaObject> present = m_renamedAway;
    for (ProtectedTable& original : *m_originalsBefore) {
        original.displaced =
            original.displaced || (original.table.name == table.name && !original.table.ancestry.formerNames.empty() &&
                                   named(m_renamedAway, table.name) != nullptr);
        if (original.table.native ? !includesTable(m_departed, original.table.name)
                                  : named(m_definitions, original.table.name) != nullptr) {
            present.push_back(original.table);
        }
    }
    for (const Borrowing& borrowing : borrowingsByName(table, *m_originalsBefore, present)) {
        m_identities.addBorrowing(table, borrowing);
    }
    // The table's rows will come in a copy, and m_vanished will have been cleared by then.
    for (const ProtectedTable& original : creation.needsCopy ? m_vanished : std::vector<ProtectedTable>()) {
        const auto columns = original.table.name != table.name ? columnNamesOf(table) : std::vector<std::string>();
        for (Borrowing& borrowing : borrowingsFromVanished(original, columns)) {
            borrowing.fromFirstRow = !m_downstream->knowsTable(table, true);
            m_identities.addBorrowing(table, borrowing);
        }
    }
}

void SchemaTracker::add(const SchemaChange& change) {
    releaseHeldRows();
    if (m_input == Input::Copy) {
        m_stamper.add(change);
        return;
    }
    if (!m_originalsBefore) {
        m_originalsBefore = originals();
        m_originalsBefore->insert(m_originalsBefore->end(), m_departed.begin(), m_departed.end());
        readDefinitions();
        noteDepartures();
    }
    if (!change.before && !isPlainTable(*change.after)) {
        sendReviewedIndexes();
    }
    SchemaChange stamped = m_identities.follow(change, *m_downstream);
    if (change.before) {
        m_described.erase({change.before->type, change.before->name});
        m_indexesStale = true;
    }
    if (change.after && !m_downstream->empty()) {
        m_described.emplace(change.after->type, change.after->name);
        if (change.rebuilt) {
            m_rebuilt.insert(change.after->name);
        }
    }
    // A table that has been renamed in this transaction has not been replaced.
    if (change.before && change.after && change.before->name != change.after->name) {
        m_renamedAway.push_back(*change.before);
    }
    if (!change.before && isPlainTable(*change.after)) {
        noteBorrowingsOf(change);
        stamped.after = m_identities.stamped(*change.after);
    }
    if (change.after && isPlainTable(*change.after) && (!change.before || change.before->name != change.after->name)) {
        releaseFormerName(*stamped.after);
    }
    m_next->add(stamped);
}

/// A rule that renames a table cannot serve both the table that once had the name and `heir`, which takes it. From now
/// on the first counts as a copy of the second.
void SchemaTracker::releaseFormerName(const SchemaObject& heir) {
    for (const std::string& name : keysOf(m_identities.ancestries())) {
        const bool hadName = sql::isAmong(heir.name, m_identities.ancestries().at(name).formerNames);
        const SchemaObject* definition = hadName ? named(m_definitions, name) : nullptr;
        if (definition == nullptr) {
            continue;
        }
        const SchemaObject table = m_identities.stamped(*definition);
        const DownstreamRules::Hidden hidden = m_downstream->hiddenOf(table);
        const std::vector<std::string> heirsNames = m_downstream->hiddenOf(heir).names;
        if (std::ranges::any_of(hidden.names, [&](const std::string& each) {
                return !sql::isAmong(each, table.ancestry.formerNames) && sql::isAmong(each, heirsNames) &&
                       !sql::isAmong(each, heir.ancestry.formerNames);
            })) {
            m_identities.forgetFormerName(name, heir.name);
            m_identities.addBorrowing(table, borrowingOfRows(table, hidden));
            m_next->add(restampOf(table, table.ancestry, m_identities.stamped(table).ancestry));
        }
    }
}

bool SchemaTracker::isWorthSearching(const RowChange& change) {
    const std::string& table = change.table->name();
    const TableIdentities::UnsearchedColumns* unsearched = m_identities.unsearched(table);
    if ((unsearched == nullptr && m_rebuilt.empty()) || change.after.empty() || m_downstream->empty()) {
        return false;
    }
    const auto searched = m_searched.find(table);
    if (searched == m_searched.end() && (m_rebuilt.contains(table) || (unsearched != nullptr && unsearched->empty))) {
        return true;
    }
    for (std::size_t i = 0; unsearched != nullptr && i < change.after.size(); ++i) {
        const bool updated = !change.before.empty() && change.before[i] != change.after[i];
        const bool distinctive = isDistinctive(change.after[i]) && (change.before.empty() || updated);
        if ((searched != m_searched.end() ? distinctive && !searched->second.contains(i) : distinctive || updated) &&
            sql::isAmong(change.table->columns()[i], unsearched->columns)) {
            return true;
        }
    }
    return unsearched != nullptr && !unsearched->scanned.empty() &&
           scanner().scan(*change.table, change.before, change.after, *unsearched);
}

HiddenValueScanner& SchemaTracker::scanner() {
    return m_scanner ? *m_scanner : m_scanner.emplace(originalsSinceBegin(), m_source, m_history);
}

/// A server's catalog can be ahead of its log, so rows may be of a table or have columns that it no longer has.
SchemaObject SchemaTracker::definitionOf(const TableShape& shape) const {
    const SchemaObject* known = named(m_definitions, shape.name());
    SchemaObject table = known != nullptr ? *known : SchemaObject{.name = shape.name(), .table = shape.name()};
    for (const std::string& column : shape.columns()) {
        if (named(table.columns, column) == nullptr) {
            table.columns.push_back({column});
        }
    }
    return m_identities.stamped(std::move(table));
}

void SchemaTracker::add(const RowChange& change) {
    if (!m_definitions.empty() && change.table->isNative()) {
        const auto [hidden, isNew] = m_hiddenByShape.try_emplace(change.table->id());
        if (isNew) {
            hidden->second = m_downstream->hiddenOf(definitionOf(*change.table));
        }
        m_history.note(change, hidden->second);
    }
    if (m_indexesStale) {
        sendReviewedIndexes();
    }
    if (!m_held.empty() && (m_heldShape.id() != change.table->id() || m_held.size() == rowsSampled)) {
        releaseHeldRows();
    }
    if (m_held.empty() && !isWorthSearching(change)) {
        m_stamper.add(change);
        return;
    }
    if (m_held.empty()) {
        m_heldShape = *change.table;
    }
    m_held.push_back({{change.operation, nullptr, change.rowid, {}, {}, change.rule, change.oldRowid},
                      {StoredRow(change.before), StoredRow(change.after)}});
}

void SchemaTracker::releaseHeldRows() {
    if (m_held.empty()) {
        return;
    }
    ChangeSample sample{.table = definitionOf(m_heldShape), .columns = m_heldShape.columns()};
    for (const HeldRow& row : m_held) {
        if (!row.values.after.values().empty()) {
            sample.changes.push_back(row.values);
        }
    }
    if (m_held.size() == rowsSampled) {
        m_searched[m_heldShape.name()].merge(sample.distinctiveColumns());
    }
    search(std::move(sample));
    for (HeldRow& row : std::exchange(m_held, {})) {
        row.change.table = &m_heldShape;
        row.change.before = row.values.before.values();
        row.change.after = row.values.after.values();
        m_stamper.add(row.change);
    }
}

void SchemaTracker::search(ChangeSample sample) {
    const std::string name = sample.table.name;
    const TableIdentities::UnsearchedColumns* known = m_identities.unsearched(name);
    TableIdentities::UnsearchedColumns unsearched = known != nullptr ? *known : TableIdentities::UnsearchedColumns();
    sample.newColumns = unsearched.columns;
    sample.wholeRows = unsearched.empty || m_rebuilt.erase(name) > 0;
    const bool backfill = sample.variety() >= valuesOfBackfill;

    // The columns of a new table hide nothing of one another that its rules were not written for.
    std::vector<Borrowing> found = unsearched.empty
                                       ? std::vector<Borrowing>()
                                       : borrowingsWithinRows(sample, m_downstream->hiddenOf(sample.table));
    for (const ProtectedTable& original : m_vanished) {
        if (original.table.name != name) {
            std::ranges::move(borrowingsFromVanished(original, sample.filledColumns()), std::back_inserter(found));
        }
    }
    const bool searching = sample.wholeRows || backfill || (unsearched.searchesLeft > 0 && sample.variety() > 0);
    if (searching) {
        unsearched.beginScan(m_clock.now());
        unsearched.searchesLeft -= unsearched.searchesLeft > 0 ? 1 : 0;
        for (const ProtectedTable& original : originalsSinceBegin()) {
            if (original.table.name != name || !unsearched.empty || m_originalsBefore) {
                std::ranges::move(borrowingsFrom(original, sample, m_source, m_history), std::back_inserter(found));
            }
        }
    }
    const std::size_t sampled = found.size();
    if (!unsearched.scanned.empty()) {
        for (const ChangeSample::Change& change : sample.changes) {
            scanner().scan(m_heldShape, change.before.values(), change.after.values(), unsearched);
        }
        std::ranges::move(scanner().takeFindings(name), std::back_inserter(found));
    }
    // A rule that already names the table in full has not decided about these values, and so cannot settle their doubt.
    const bool fromFirstRow = unsearched.empty && !m_downstream->knowsTable(sample.table, true);
    const Ancestry before = sample.table.ancestry;
    bool added = false;
    for (std::size_t i = 0; i < found.size(); ++i) {
        Borrowing& borrowing = found[i];
        // The rule that settles a copied table settles it for every table that has the same values.
        const auto asksAlready = [&](const Borrowing& other) {
            return other.fromFirstRow && (other.kind == Borrowing::Kind::Rows || other.borrower == borrowing.borrower);
        };
        borrowing.fromFirstRow =
            fromFirstRow || (unsearched.empty && borrowing.kind == Borrowing::Kind::Rows) ||
            ((m_input == Input::Copy || i >= sampled) && std::ranges::any_of(before.borrowings, asksAlready));
        added = m_identities.addBorrowing(sample.table, borrowing) || added;
    }
    if (added && unsearched.empty && !sample.table.sql.empty()) {
        m_next->add(restampOf(sample.table, before, m_identities.stamped(sample.table).ancestry));
    }
    if (known != nullptr && searching) {
        unsearched.empty = false;
        for (const std::size_t column : backfill ? sample.distinctiveColumns() : std::set<std::size_t>()) {
            std::erase(unsearched.columns, sample.columns[column]);
        }
        m_identities.setUnsearched(name, std::move(unsearched));
    }
}

void SchemaTracker::add(const CounterChange& change) {
    releaseHeldRows();
    m_stamper.add(change);
}

void SchemaTracker::end() {
    releaseHeldRows();
    if (std::exchange(m_originalsBefore, std::nullopt)) {
        sendReviewedIndexes();
        reviewGuards();
    }
    m_renamedAway.clear();
    m_rebuilt.clear();
    m_searched.clear();
    if (m_input == Input::Changes) { // A copy's transaction is the capture's to end.
        m_next->end();
    }
}

} // namespace redoweave
