#include "engine/apply/conflicts/UnseenIndex.h"

#include "engine/base/SqlQueries.h"
#include "engine/base/SqlText.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

/// Bounds the work for a row that both nodes change all the time.
constexpr int changesPerRow = 100;

// `holder` has each unique value that a change gave to a row, and `inserted` the rows that the target's open
// transaction inserts.
constexpr const char* definitions = R"(
CREATE TEMP TABLE change(number INTEGER PRIMARY KEY, scn, shape, before, after, table_name, identity);
CREATE INDEX temp.change_by_row ON change(identity);
CREATE TEMP TABLE holder(value, identity, scn, released, PRIMARY KEY (value, identity, released)) WITHOUT ROWID;
CREATE TEMP TABLE inserted(identity PRIMARY KEY) WITHOUT ROWID)";

bool knows(const std::vector<std::size_t>& columns, const Row& row) {
    return !row.empty() && identifies(columns, row) &&
           std::ranges::all_of(columns, [&](std::size_t column) { return row[column].known(); });
}

/// Without regard to case, since the unique index may have none.
std::string uniqueValueOf(const TableShape& byValue, Row row) {
    std::vector<std::string> texts;
    texts.reserve(byValue.key().size());
    for (const std::size_t column : byValue.key()) {
        if (row[column].type == ValueType::Text) {
            row[column] = Value::ofText(texts.emplace_back(sql::folded(row[column].bytes)));
        }
    }
    return identityOf(byValue, row);
}

StoredRow reshaped(const Row& row, const TableShape& from, const TableShape& to) {
    Row result(row.empty() ? 0 : to.columns().size(), Value{ValueType::NotLogged});
    for (std::size_t i = 0; i < result.size(); ++i) {
        if (const std::optional<std::size_t> source = sql::indexIn(from.columns(), to.columns()[i])) {
            result[i] = row[*source];
        }
    }
    return StoredRow(result);
}

} // namespace

void UnseenIndex::prepare(const TransactionHeader& first) {
    const Look last = std::exchange(m_look, Look::NotYet);
    if (m_hasInserts && m_index) {
        m_index->execute("DELETE FROM inserted");
    }
    m_hasInserts = m_deletedInserted = false;
    if (!selectTransaction(first)) {
        return;
    }
    if (m_seen > m_floor && m_count > 0) {
        sql::runCached(*m_index,
                       "DELETE FROM change WHERE number < coalesce("
                       "(SELECT number FROM change WHERE scn > ? ORDER BY number LIMIT 1), 9e18)",
                       m_seen);
    }
    if (m_seen > m_floor && m_seen >= m_latest && !m_followed.empty()) {
        m_index->execute("DELETE FROM holder");
    }
    m_floor = m_seen;
    m_position = std::max(m_position, Position{m_seen, 0});
    // The capture has our last transaction to mine first. One that is switched off is not waited for again.
    if (last == Look::Unanswered && m_captures.pendingCapture()) {
        m_look = Look::Unanswered;
    } else if (last != Look::NotYet && m_locksDatabase) {
        m_captures.look(m_captures.deadline());
    }
    read(std::nullopt);
}

bool UnseenIndex::selectTransaction(const TransactionHeader& transaction) {
    auto seen = transaction.applied.find(m_stream);
    if (seen == transaction.applied.end() || seen->second < m_floor) {
        const auto reaches = [&](OriginLane* lane) {
            seen = transaction.applied.find(lane->heartbeat().stream.id);
            return seen != transaction.applied.end();
        };
        const auto lane = std::ranges::find_if(m_captures.lanes(), reaches);
        if (lane == m_captures.lanes().end()) {
            return false;
        }
        m_lane = *lane;
        m_stream = seen->first;
        m_floor = seen->second;
        m_position = {m_floor, 0};
        m_latest = 0;
        m_count = 0;
        m_look = Look::NotYet;
        m_followed.clear();
        m_index.emplace(sql::scratchDatabase(definitions));
    }
    m_seen = seen->second;
    return !transaction.copied;
}

/// Updates and deletes go on while the capture is switched off, since the row that they meet shows most crossings. An
/// insert meets nothing where the application has inserted and deleted the same row, so it has to wait.
void UnseenIndex::catchUp(bool required) {
    if (m_captures.overdue() || m_look == Look::Answered || (m_look == Look::Unanswered && !required)) {
        return;
    }
    const OwnCaptures::Instant deadline = m_captures.deadline();
    if (required && !m_captures.requireLook(deadline)) {
        return;
    }
    m_look = required || !m_captures.look(deadline) ? Look::Answered : Look::Unanswered;
    read(deadline);
}

void UnseenIndex::confirm(TargetSession& target) {
    if (m_hasInserts) {
        if (!target.writeSets()) {
            return;
        }
        m_look = Look::NotYet;
        catchUp(true);
    }
    if (m_deletedInserted) {
        m_captures.markOverdue(m_lane->config().stream.capture);
    }
}

void UnseenIndex::read(std::optional<OwnCaptures::Instant> deadline) {
    const auto visit = [this](Scn scn, const Lcr& lcr) {
        if (const auto* row = std::get_if<RowChange>(&lcr)) {
            note(scn, *row);
        } else if (const auto* schema = std::get_if<SchemaChange>(&lcr)) {
            note(*schema);
        }
    };
    m_captures.scan(*m_lane, m_position, visit, deadline);
}

void UnseenIndex::note(Scn scn, const RowChange& change) {
    const TableShape& table = *change.table;
    const auto add = [&](const Row& before, const Row& after) {
        const Row& row = before.empty() ? after : before;
        if (!knows(table.key(), row)) {
            return;
        }
        const std::string identity = identityOf(table, row);
        m_shapes.try_emplace(table.id(), table);
        sql::runCached(*m_index, "INSERT INTO change VALUES (?, ?, ?, ?, ?, ?, ?)", ++m_count, scn, table.id(),
                       Value::ofBlob(StoredRow::bytesOf(before)), Value::ofBlob(StoredRow::bytesOf(after)),
                       sql::folded(table.name()), Value::ofBlob(identity));
        m_latest = scn;
        if (m_hasInserts && after.empty()) {
            sql::runCached(*m_index, "DELETE FROM inserted WHERE identity = ?", Value::ofBlob(identity));
            m_deletedInserted = m_deletedInserted || m_index->changes() > 0;
        }
    };
    if (knows(table.key(), change.before) && knows(table.key(), change.after) &&
        identityOf(table, change.before) != identityOf(table, change.after)) {
        add(change.before, {});
        add({}, change.after);
    } else {
        add(change.before, change.after);
    }
}

void UnseenIndex::note(const SchemaChange& change) {
    for (std::size_t i = 0; change.before && change.after && i < change.columnSources.size(); ++i) {
        if (!change.columnSources[i]) {
            m_addedColumns.emplace(sql::folded(change.after->name), sql::folded(change.after->columns[i].name));
        }
    }
}

/// `row` has a change's SCN, shape, and old and new values.
UnseenChange UnseenIndex::changeIn(const sql::Statement& row, const TableShape& table) const {
    const TableShape& own = m_shapes.at(row.count(1));
    UnseenChange change{row.count(0), StoredRow(std::string(row.blob(2))), StoredRow(std::string(row.blob(3)))};
    if (own.columns() == table.columns()) {
        return change;
    }
    const Row& before = change.before.values();
    const Row& after = change.after.values();
    for (std::size_t i = 0; i < after.size(); ++i) {
        const std::string& name = own.columns()[i];
        if (after[i] != (before.empty() ? Value() : before[i]) && !sql::isAmong(name, table.columns()) &&
            m_addedColumns.contains({sql::folded(table.name()), sql::folded(name)})) {
            change.addedColumn = name;
        }
    }
    return {change.scn, reshaped(before, own, table), reshaped(after, own, table), change.addedColumn};
}

std::vector<UnseenChange> UnseenIndex::ofRow(const RowChange& incoming) {
    const TableShape& table = *incoming.table;
    const bool inserts = incoming.operation == Operation::Insert;
    const Row& row = inserts ? incoming.after : incoming.before;
    if (!knows(table.key(), row)) {
        return {};
    }
    catchUp(inserts);
    if (inserts && !m_locksDatabase) {
        sql::runCached(*m_index, "INSERT OR IGNORE INTO inserted VALUES (?)", Value::ofBlob(identityOf(table, row)));
        m_hasInserts = true;
    }
    std::vector<UnseenChange> changes;
    if (m_latest > m_seen) {
        sql::Statement& rows = m_index->cached(
            "SELECT scn, shape, before, after FROM change WHERE identity = ? ORDER BY number DESC LIMIT ?");
        for (rows.with(Value::ofBlob(identityOf(table, row)), changesPerRow); rows.step() && rows.count(0) > m_seen;) {
            changes.push_back(changeIn(rows, table));
        }
        rows.reset();
        std::reverse(changes.begin(), changes.end());
    }
    return changes;
}

void UnseenIndex::follow(const TableShape& table, Followed& followed) {
    const std::vector<std::size_t>& columns = followed.byValue.key();
    sql::Statement& rows = m_index->cached("SELECT scn, shape, before, after, identity FROM change "
                                           "WHERE number > ? AND table_name = ? ORDER BY number");
    for (rows.with(followed.through, sql::folded(table.name())); rows.step();) {
        const UnseenChange change = changeIn(rows, table);
        const auto valueIn = [&](const StoredRow& row) {
            return knows(columns, row.values()) ? uniqueValueOf(followed.byValue, row.values()) : "";
        };
        const std::string old = valueIn(change.before);
        const std::string given = valueIn(change.after);
        if (old != given && !old.empty()) {
            sql::runCached(
                *m_index, "UPDATE OR REPLACE holder SET released = 1 WHERE value = ? AND identity = ? AND NOT released",
                Value::ofBlob(old), rows.value(4));
        }
        if (old != given && !given.empty()) {
            sql::runCached(*m_index, "REPLACE INTO holder VALUES (?, ?, ?, 0)", Value::ofBlob(given), rows.value(4),
                           change.scn);
        }
    }
    followed.through = m_count;
}

bool UnseenIndex::heldAndReleased(const TableShape& table, const std::vector<std::size_t>& columns, const Row& row) {
    if (!knows(columns, row)) {
        return false;
    }
    catchUp(false);
    if (m_latest <= m_seen) {
        return false;
    }
    const auto [entry, isNew] = m_followed.try_emplace({table.id(), columns});
    Followed& followed = entry->second;
    if (isNew) {
        followed.byValue = {table.name(), table.columns(), columns};
    }
    if (followed.through < m_count) {
        follow(table, followed);
    }
    sql::Statement& found =
        m_index->cached("SELECT 1 FROM holder WHERE value = ? AND identity <> ? AND released AND scn > ?");
    return sql::hasRow(
        found.with(Value::ofBlob(uniqueValueOf(followed.byValue, row)), Value::ofBlob(identityOf(table, row)), m_seen));
}

} // namespace redoweave
