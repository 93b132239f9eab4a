#include "engine/apply/conflicts/LocalChanges.h"

#include "engine/base/Lists.h"
#include "engine/base/SqlQueries.h"
#include "engine/base/SqlText.h"
#include "engine/model/LcrCodec.h"

#include <algorithm>

namespace redoweave {

void LocalChanges::begin(const std::map<StreamId, Scn>& seen) {
    if (!m_index) {
        m_index =
            sql::scratchDatabase("CREATE TEMP TABLE changed(identity BLOB PRIMARY KEY, count INTEGER, deleted BLOB)");
        for (const OriginLane* lane : m_captures.lanes()) {
            m_positions.push_back({entryOrDefault(seen, lane->heartbeat().stream.id), 0});
        }
    }
}

void LocalChanges::readAhead(const std::map<StreamId, Scn>& seen) {
    begin(seen);
    for (std::size_t i = 0; i < m_positions.size(); ++i) {
        m_captures.scan(*m_captures.lanes()[i], m_positions[i], [this](Scn /*scn*/, const Lcr& lcr) {
            if (const auto* row = std::get_if<RowChange>(&lcr)) {
                note(*row);
            }
        });
    }
}

bool LocalChanges::catchUp(const std::map<StreamId, Scn>& seen) {
    if (m_captures.requireLook(m_captures.deadline())) {
        readAhead(seen);
    }
    return !m_captures.overdue();
}

bool LocalChanges::catchUpOnArchive() {
    const OwnCaptures::Instant deadline = m_captures.deadline();
    if (!m_captures.requireLook(deadline)) {
        return false;
    }
    begin({});
    for (std::size_t i = 0; i < m_positions.size(); ++i) {
        OriginLane& lane = *m_captures.lanes()[i];
        const auto visit = [this, stream = lane.heartbeat().stream.id](Scn scn, const Lcr& lcr) {
            if (const auto* row = std::get_if<RowChange>(&lcr)) {
                m_lastFilled[sql::folded(row->table->name())][stream] = scn;
                if (row->operation == Operation::Delete) {
                    note(*row);
                }
            } else if (const auto* change = std::get_if<SchemaChange>(&lcr);
                       change != nullptr && change->before && change->after) {
                m_alterations.push_back(*change);
            }
        };
        if (!m_captures.scan(lane, m_positions[i], visit, deadline, true)) {
            return false;
        }
    }
    return true;
}

void LocalChanges::forget() {
    m_index.reset();
    m_positions.clear();
    m_alterations.clear();
    m_lastFilled.clear();
}

/// `count` is how many such rows the origin is to be spared. With a key, the first change decides: a row that was
/// inserted here is not the origin's, so if the origin has one too, that is a conflict.
void LocalChanges::note(const RowChange& change) {
    const TableShape& table = *change.table;
    ByteWriter deleted;
    if (change.operation == Operation::Delete) {
        deleted.texts(table.columns());
        deleted.raw(StoredRow::bytesOf(change.before));
    }
    for (const Row* row : {&change.before, &change.after}) {
        const bool keyed = !row->empty() && identifies(table.key(), *row);
        if (!row->empty() && !(keyed && row == &change.after && change.operation == Operation::Update)) {
            sql::runCached(*m_index,
                           "INSERT INTO changed VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET "
                           "count = iif(?4, count, count + ?2), deleted = iif(length(?3), ?3, deleted)",
                           Value::ofBlob(identityOf(table, *row)), row == &change.before ? 1 : -1,
                           Value::ofBlob(deleted.view()), keyed);
        }
    }
}

bool LocalChanges::takeChanged(const TableShape& table, const Row& row) {
    sql::runCached(*m_index, "UPDATE changed SET count = count - 1 WHERE identity = ? AND count > 0",
                   Value::ofBlob(identityOf(table, row)));
    return m_index->changes() > 0;
}

std::optional<StoredRow> LocalChanges::deleted(const TableShape& table, const Row& row, const std::string& column) {
    sql::Statement found = m_index->prepare("SELECT deleted FROM changed WHERE identity = ? AND length(deleted)");
    if (found.with(Value::ofBlob(identityOf(table, row))).step()) {
        ByteReader in(found.blob(0));
        for (const std::string& name : in.texts()) {
            if (const Value value = decodeValue(in); value.known() && sql::sameName(name, column)) {
                return StoredRow(Row{value});
            }
        }
    }
    return std::nullopt;
}

bool LocalChanges::fills(const std::string& table, const std::map<StreamId, Scn>& seen) const {
    return std::ranges::any_of(entryOrDefault(m_lastFilled, sql::folded(table)),
                               [&](const auto& last) { return entryOrDefault(seen, last.first) < last.second; });
}

} // namespace redoweave
