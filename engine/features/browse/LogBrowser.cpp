#include "engine/features/browse/LogBrowser.h"

#include "engine/api/ChangeValues.h"
#include "engine/api/EnteredValue.h"
#include "engine/features/browse/ChangeSql.h"
#include "engine/model/ChunkReader.h"

namespace redoweave {
namespace {

constexpr std::size_t bytesPerPage = 128U << 10U;

void addRest(ChunkReader& reader, UniqueSwapDetector& swaps) {
    while (const Lcr* lcr = reader.next()) {
        if (const auto* row = std::get_if<RowChange>(lcr)) {
            swaps.add(*row);
        }
    }
}

bool concerns(const Lcr& lcr, const std::string& table) {
    const auto* schema = std::get_if<SchemaChange>(&lcr);
    return table.empty() || sql::sameName(tableOf(lcr), table) ||
           (schema != nullptr && schema->before && sql::sameName(schema->before->table, table));
}

} // namespace

const UniqueSwapDetector& LogBrowser::swapsOfLarge(OriginLane& lane, const ChunkHeader& part) {
    if (m_large != std::pair(part.stream, part.through)) {
        m_large = {};
        m_largeSwaps = {};
        for (Position at{part.start.scn, 0}; at.scn < part.through;) {
            const std::vector<ChunkPtr> chunks = lane.readArchive(at, 1);
            if (chunks.empty()) {
                break;
            }
            ChunkReader reader(*chunks.front());
            reader.nextTransaction();
            addRest(reader, m_largeSwaps);
            at = chunks.front()->header().end();
        }
        m_large = {part.stream, part.through};
    }
    return m_largeSwaps;
}

LogPage LogBrowser::read(OriginLane& lane, Position from, const std::string& table, LogLevel level) {
    const std::scoped_lock lock(m_mutex);
    const std::vector<ChunkPtr> chunks = lane.readArchive(from, bytesPerPage);
    const Heartbeat heartbeat = lane.heartbeat();
    LogPage page{{}, chunks.empty() ? std::max(from, Position{heartbeat.earliest, 0}) : from, heartbeat.scn};
    ChangeSql sql(heartbeat.stream.encoding, level);
    for (const ChunkPtr& chunk : chunks) {
        const ChunkHeader& header = chunk->header();
        page.next = header.copy ? Position{header.through, 0} : header.end();
        if (header.copy) {
            continue;
        }
        const bool large = !header.last || header.start.part > 0;
        ChunkReader scout(*chunk);
        ChunkReader reader(*chunk);
        while (const TransactionHeader* transaction = reader.nextTransaction()) {
            UniqueSwapDetector small;
            scout.nextTransaction();
            addRest(scout, small);
            const UniqueSwapDetector& swaps = large ? swapsOfLarge(lane, header) : small;
            while (const Lcr* lcr = reader.next()) {
                if (transaction->scn <= from.scn || messagesIn(*lcr) == 0 || !concerns(*lcr, table)) {
                    continue;
                }
                const auto* row = std::get_if<RowChange>(lcr);
                LogEntry& entry = page.entries.emplace_back(row != nullptr ? sql.entryOf(*row, swaps.involves(*row))
                                                                           : sql.entryOf(std::get<SchemaChange>(*lcr)));
                entry.key = row != nullptr ? identityOf(detailOf(*row, {})) : std::vector<LoggedValue>();
                entry.scn = transaction->scn;
                entry.time = transaction->time;
            }
        }
    }
    return page;
}

} // namespace redoweave
