#include "engine/apply/LocalChanges.h"

#include "engine/model/ChunkReader.h"
#include "engine/model/LcrCodec.h"
#include "engine/support/Error.h"
#include "engine/support/notices/Networks.h"

#include <algorithm>
#include <thread>

namespace redoweave {

using namespace std::chrono_literals;

constexpr Duration longestHold = 500ms; ///< Of the database's write lock.

std::optional<std::string> LocalChanges::laggard() {
    for (std::size_t i = m_tickets.size(); i < m_lanes.size(); ++i) {
        m_tickets.push_back(m_lanes[i]->askToLook(true));
    }
    for (std::size_t i = 0; i < m_lanes.size(); ++i) {
        // What a capture holds may be the loss of the whole database, which only the apply can make good.
        if (!m_lanes[i]->hasLooked(m_tickets[i]) && !m_lanes[i]->holding()) {
            return m_lanes[i]->config().stream.capture;
        }
    }
    m_tickets.clear();
    return std::nullopt;
}

void LocalChanges::awaitLook() {
    m_tickets.clear();
    for (const auto deadline = std::chrono::steady_clock::now() + longestHold;
         const std::optional<std::string> capture = laggard();) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw Error(notices::awaitsCapture(*capture));
        }
        std::this_thread::sleep_for(200us);
    }
}

void LocalChanges::scan(OriginLane& lane, Position& from, const Visit& visit, bool withFirstCopy) const {
    for (std::vector<ChunkPtr> chunks; !(chunks = lane.readArchive(from, 1)).empty();) {
        const Chunk& chunk = *chunks.front();
        const bool skipped = chunk.header().copy && !(withFirstCopy && chunk.header().through == 1);
        ChunkReader reader(chunk);
        while (const TransactionHeader* transaction = skipped ? nullptr : reader.nextTransaction()) {
            const bool counts = transaction->scn > from.scn &&
                                std::count(transaction->path.begin(), transaction->path.end(), m_origin) == 0;
            while (const Lcr* lcr = counts ? reader.next() : nullptr) {
                visit(*lcr);
            }
        }
        from = skipped ? Position{chunk.header().through, 0} : chunk.header().end();
    }
}

void LocalChanges::begin(const std::map<StreamId, Scn>& seen) {
    if (!m_index) {
        // A temporary table, since only that goes to a file when it grows.
        m_index.emplace().execute(
            "PRAGMA temp_store = FILE; "
            "CREATE TEMP TABLE changed(identity BLOB PRIMARY KEY, count INTEGER, deleted BLOB); BEGIN");
        for (const OriginLane* lane : m_lanes) {
            const auto found = seen.find(lane->heartbeat().stream.id);
            m_positions.push_back({found != seen.end() ? found->second : 0, 0});
        }
    }
}

void LocalChanges::readAhead(const std::map<StreamId, Scn>& seen) {
    begin(seen);
    for (std::size_t i = 0; i < m_lanes.size(); ++i) {
        scan(*m_lanes[i], m_positions[i], [this](const Lcr& lcr) {
            if (const auto* row = std::get_if<RowChange>(&lcr)) {
                note(*row);
            }
        });
    }
}

void LocalChanges::catchUp(const std::map<StreamId, Scn>& seen) {
    awaitLook();
    readAhead(seen);
}

void LocalChanges::catchUpOnDeletes() {
    awaitLook();
    begin({});
    const auto deadline = std::chrono::steady_clock::now() + longestHold;
    for (std::size_t i = 0; i < m_lanes.size(); ++i) {
        scan(*m_lanes[i], m_positions[i], [&, first = m_positions[i]](const Lcr& lcr) {
            // The next call goes on from this chunk.
            if (m_positions[i] != first && std::chrono::steady_clock::now() > deadline) {
                throw Error(notices::awaitsCapture(m_lanes[i]->config().stream.capture));
            }
            if (const auto* row = std::get_if<RowChange>(&lcr); row != nullptr && row->operation == Operation::Delete) {
                note(*row);
            }
        });
    }
}

void LocalChanges::forget() {
    m_index.reset();
    m_positions.clear();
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
            m_index
                ->cached("INSERT INTO changed VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET "
                         "count = iif(?4, count, count + ?2), deleted = iif(length(?3), ?3, deleted)")
                .with(Value::ofBlob(identityOf(table, *row)), row == &change.before ? 1 : -1,
                      Value::ofBlob(deleted.view()), keyed)
                .run();
        }
    }
}

bool LocalChanges::takeChanged(const TableShape& table, const Row& row) {
    m_index->cached("UPDATE changed SET count = count - 1 WHERE identity = ? AND count > 0")
        .with(Value::ofBlob(identityOf(table, row)))
        .run();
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

bool LocalChanges::fills(const std::string& table, const std::map<StreamId, Scn>& seen) {
    bool found = false;
    awaitLook();
    for (OriginLane* lane : m_lanes) {
        const auto known = seen.find(lane->heartbeat().stream.id);
        Position from{known != seen.end() ? known->second : 0, 0};
        scan(
            *lane, from,
            [&](const Lcr& lcr) {
                found = found || (std::holds_alternative<RowChange>(lcr) && sql::sameName(tableOf(lcr), table));
            },
            true);
    }
    return found;
}

std::vector<SchemaChange> LocalChanges::alterations() {
    std::vector<SchemaChange> found;
    awaitLook();
    for (OriginLane* lane : m_lanes) {
        Position from;
        scan(*lane, from, [&](const Lcr& lcr) {
            if (const auto* change = std::get_if<SchemaChange>(&lcr);
                change != nullptr && change->before && change->after) {
                found.push_back(*change);
            }
        });
    }
    return found;
}

} // namespace redoweave
