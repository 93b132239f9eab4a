#include "engine/model/ChunkWriter.h"

#include <algorithm>
#include <utility>

namespace redoweave {

ChunkWriter::ChunkWriter(const Start& start, std::function<void(ChunkPtr)> deliver)
    : m_start(start), m_deliver(std::move(deliver)), m_scn(start.scn), m_records(start.keepAllOldValues) {
    m_header.stream = start.stream;
    m_header.start.scn = start.scn;
    m_header.previousRun = start.previousRun;
    m_header.run = start.run;
}

void ChunkWriter::begin(const TransactionHeader& header) {
    m_open = header;
    m_open.scn = m_scn + 1;
    if (m_endedSize == 0) {
        m_header.time = header.time;
    }
}

void ChunkWriter::beginCopy(TransactionHeader header, std::map<std::string, std::uint64_t> requests) {
    flush();
    header.copied = true;
    begin(header);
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
        m_records.add(m_open);
    }
}

void ChunkWriter::add(const RowChange& change) {
    beginRecord();
    m_records.add(change);
    ++m_openMessages;
}

void ChunkWriter::add(const SchemaChange& change) {
    // Building an index takes long, and a target can yield the write lock only between two chunks of a copy.
    if (m_header.copy && m_openMessages > 0 && change.after && change.after->type == ObjectType::Index) {
        cut(m_records.size(), std::exchange(m_openMessages, 0), m_scn + 1, false);
    }
    beginRecord();
    m_records.add(change);
    ++m_openMessages;
}

void ChunkWriter::add(const CounterChange& change) {
    beginRecord();
    m_records.add(change);
}

void ChunkWriter::addMessage(const Message& message) {
    beginRecord();
    m_records.add(message);
    m_openMessages += message.ends() ? 1U : 0U;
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
    ChunkPtr chunk = m_records.cut(m_header, size);
    m_header.start = m_header.end();
    m_header.previousRun = last ? m_header.run : m_header.previousRun;
    m_header.time = m_open.time;
    m_deliver(std::move(chunk));
}

} // namespace redoweave
