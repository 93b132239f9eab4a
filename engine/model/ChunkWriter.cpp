#include "engine/model/ChunkWriter.h"

#include "engine/model/LcrCodec.h"

#include <algorithm>
#include <utility>

namespace redoweave {

ChunkWriter::ChunkWriter(const Start& start, std::function<void(ChunkPtr)> deliver)
    : m_start(start), m_deliver(std::move(deliver)), m_scn(start.scn) {
    m_header.stream = start.stream;
    m_header.start.scn = start.scn;
    m_header.previousRun = start.previousRun;
    m_header.run = start.run;
}

void ChunkWriter::begin(Time committed) {
    m_openTime = committed;
    if (m_endedSize == 0) {
        m_header.time = committed;
    }
}

void ChunkWriter::beginCopy(Time frozen, std::map<std::string, std::uint64_t> requests) {
    flush();
    begin(frozen);
    m_header.copy = CopyLabel{std::move(requests)};
    beginRecord();
}

void ChunkWriter::setCopyProgress(const std::string& table, double fraction) {
    m_header.copy->table = table;
    m_header.copy->permille = static_cast<std::uint32_t>(std::clamp(fraction, 0.0, 1.0) * 1000);
}

/// Cuts before a record rather than after one, so that a transaction's last chunk is never empty.
void ChunkWriter::beginRecord() {
    if (m_records.size() >= m_start.chunkSize) {
        flush();
    }
    if (m_records.size() >= m_start.chunkSize) {
        cut(m_records.size(), std::exchange(m_openMessages, 0), m_scn + 1, false);
    }
    if (m_records.size() == m_endedSize) {
        m_records.byte(static_cast<std::uint8_t>(RecordType::Begin));
        encode(m_records, TransactionHeader{m_scn + 1, m_openTime});
    }
}

std::size_t ChunkWriter::indexOf(const TableShape& table) {
    const auto [found, added] = m_tableIndex.try_emplace(table.id(), m_tableIndex.size());
    if (added) {
        encode(m_tables, table);
    }
    return found->second;
}

void ChunkWriter::add(const RowChange& change) {
    beginRecord();
    m_records.byte(static_cast<std::uint8_t>(change.operation));
    m_records.number(indexOf(*change.table));
    m_records.signedNumber(change.rowid);
    const bool update = change.operation == Operation::Update;
    const std::vector<std::size_t>& key = change.table->key();
    const bool keepAll = m_start.keepAllOldValues || change.before.empty() || !identifies(key, change.before);
    for (std::size_t i = 0; i < change.before.size(); ++i) {
        const bool keep =
            keepAll || (update && change.before[i] != change.after[i]) || std::count(key.begin(), key.end(), i) > 0;
        encode(m_records, keep ? change.before[i] : Value{ValueType::NotLogged});
    }
    for (std::size_t i = 0; i < change.after.size(); ++i) {
        encode(m_records,
               update && change.before[i] == change.after[i] ? Value{ValueType::Unchanged} : change.after[i]);
    }
    ++m_openMessages;
}

void ChunkWriter::add(const SchemaChange& change) {
    beginRecord();
    m_records.byte(static_cast<std::uint8_t>(RecordType::Schema));
    encode(m_records, change);
    ++m_openMessages;
}

void ChunkWriter::add(const CounterChange& change) {
    beginRecord();
    m_records.byte(static_cast<std::uint8_t>(RecordType::Counter));
    encode(m_records, change);
}

void ChunkWriter::end() {
    if (m_records.size() == m_endedSize) {
        return;
    }
    ++m_scn;
    m_endedSize = m_records.size();
    m_endedMessages += std::exchange(m_openMessages, 0);
    if (m_header.copy) {
        m_header.copy->permille = 1000;
    }
    if (m_header.copy || m_header.start.part > 0) {
        flush();
        m_header.copy.reset();
    }
}

void ChunkWriter::flush() {
    if (m_endedSize > 0) {
        cut(std::exchange(m_endedSize, 0), std::exchange(m_endedMessages, 0), m_scn, true);
    }
}

void ChunkWriter::cut(std::size_t size, std::uint64_t messages, Scn through, bool last) {
    m_header.through = through;
    m_header.last = last;
    m_header.messages = messages;
    ByteWriter tables;
    tables.number(m_tableIndex.size());
    tables.raw(m_tables.view());
    ChunkPtr chunk = std::make_shared<Chunk>(m_header, tables.view(), m_records.view().substr(0, size));

    m_header.start = m_header.end();
    m_header.previousRun = last ? m_header.run : m_header.previousRun;
    m_header.time = m_openTime;
    m_records.bytes().erase(0, size);
    if (m_records.size() == 0) { // Otherwise the open transaction's records still refer to these tables.
        m_tables.bytes().clear();
        m_tableIndex.clear();
    }
    m_deliver(std::move(chunk));
}

} // namespace redoweave
