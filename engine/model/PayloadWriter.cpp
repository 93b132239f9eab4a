#include "engine/model/PayloadWriter.h"

#include "engine/model/LcrCodec.h"

namespace redoweave {

void PayloadWriter::add(const TransactionHeader& header) {
    m_records.byte(static_cast<std::uint8_t>(RecordType::Begin));
    encode(m_records, header);
    appendAllOnce(m_passed, header.path);
}

std::size_t PayloadWriter::indexOf(const TableShape& table) {
    const auto [found, added] = m_tableIndex.try_emplace(table.id(), m_tableIndex.size());
    if (added) {
        encode(m_tables, table);
    }
    return found->second;
}

void PayloadWriter::mark(RuleMark rule) {
    if (rule != 0) {
        m_records.byte(static_cast<std::uint8_t>(RecordType::Rule));
        m_records.fixed(rule);
    }
}

void PayloadWriter::add(const RowChange& change) {
    mark(change.rule);
    if (change.oldRowid) {
        m_records.byte(static_cast<std::uint8_t>(RecordType::OldRowid));
        m_records.signedNumber(*change.oldRowid);
    }
    m_records.byte(change.operation == Operation::Truncate ? static_cast<std::uint8_t>(RecordType::Truncate)
                                                           : static_cast<std::uint8_t>(change.operation));
    m_records.number(indexOf(*change.table));
    m_records.signedNumber(change.rowid);

    const bool update = change.operation == Operation::Update;
    const std::vector<std::size_t>& key = change.table->key();
    const bool keepAll = m_keepAllOldValues || change.before.empty() || !identifies(key, change.before);
    static constexpr Value notLogged{ValueType::NotLogged};
    static constexpr Value unchanged{ValueType::Unchanged};
    encodeValues(m_records, change.before.size(), [&](std::size_t i) -> const Value& {
        const bool keep = keepAll || (update && change.before[i] != change.after[i]) || contains(key, i);
        return keep ? change.before[i] : notLogged;
    });
    encodeValues(m_records, change.after.size(), [&](std::size_t i) -> const Value& {
        return update && change.before[i] == change.after[i] ? unchanged : change.after[i];
    });
}

void PayloadWriter::add(const SchemaChange& change) {
    mark(change.rule);
    m_records.byte(static_cast<std::uint8_t>(RecordType::Schema));
    encode(m_records, change);
}

void PayloadWriter::add(const CounterChange& change) {
    m_records.byte(static_cast<std::uint8_t>(RecordType::Counter));
    encode(m_records, change);
}

void PayloadWriter::add(const Message& message) {
    mark(message.rule);
    m_records.byte(static_cast<std::uint8_t>(RecordType::Message));
    encode(m_records, message);
}

ChunkPtr PayloadWriter::cut(ChunkHeader header, std::size_t size) {
    header.passed = m_passed;
    ByteWriter tables;
    tables.number(m_tableIndex.size());
    tables.raw(m_tables.view());
    ChunkPtr chunk = std::make_shared<Chunk>(std::move(header), tables.view(), m_records.view().substr(0, size));
    m_records.bytes().erase(0, size);
    if (m_records.size() == 0) { // Otherwise the remaining records still refer to the tables.
        m_tables.bytes().clear();
        m_tableIndex.clear();
        m_passed.clear();
    }
    return chunk;
}

} // namespace redoweave
