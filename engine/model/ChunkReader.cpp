#include "engine/model/ChunkReader.h"

#include "engine/model/LcrCodec.h"

namespace redoweave {

ChunkReader::ChunkReader(const Chunk& chunk) : m_in(chunk.payload()) {
    m_tables.resize(m_in.atEnd() ? 0 : m_in.count());
    for (TableShape& table : m_tables) {
        table = decodeShape(m_in);
    }
}

const TransactionHeader* ChunkReader::nextTransaction() {
    while (next() != nullptr) {
    }
    if (m_in.atEnd()) {
        return nullptr;
    }
    m_in.byte();
    m_transaction = decodeTransactionHeader(m_in);
    return &m_transaction;
}

const Lcr* ChunkReader::next() {
    if (m_in.atEnd() || static_cast<RecordType>(m_in.rest().front()) == RecordType::Begin) {
        return nullptr;
    }
    RecordType type = m_in.choice(RecordType::OldRowid);
    const RuleMark rule = type == RecordType::Rule ? m_in.fixed() : 0;
    type = type == RecordType::Rule ? m_in.choice(RecordType::OldRowid) : type;
    const std::optional<std::int64_t> oldRowid =
        type == RecordType::OldRowid ? std::optional(m_in.signedNumber()) : std::nullopt;
    type = oldRowid ? m_in.choice(RecordType::Delete) : type;
    switch (type) {
    case RecordType::Insert:
    case RecordType::Update:
    case RecordType::Delete:
    case RecordType::Truncate:
        readRow(type == RecordType::Truncate ? Operation::Truncate : static_cast<Operation>(type));
        std::get<RowChange>(m_lcr).rule = rule;
        std::get<RowChange>(m_lcr).oldRowid = oldRowid;
        break;
    case RecordType::Schema:
        m_lcr = marked(decodeSchemaChange(m_in), rule);
        break;
    case RecordType::Counter:
        m_lcr = decodeCounterChange(m_in);
        break;
    case RecordType::Message:
        m_lcr = marked(decodeMessage(m_in), rule);
        break;
    default:
        ByteReader::fail();
    }
    return &m_lcr;
}

void ChunkReader::readRow(Operation operation) {
    RowChange& row = std::holds_alternative<RowChange>(m_lcr) ? std::get<RowChange>(m_lcr) : m_lcr.emplace<RowChange>();
    row.operation = operation;
    row.table = &m_tables[m_in.index(m_tables.size())];
    row.rowid = m_in.signedNumber();
    const std::size_t width = operation == Operation::Truncate ? 0 : row.table->columns().size();
    row.before.resize(operation == Operation::Insert ? 0 : width);
    row.after.resize(operation == Operation::Delete ? 0 : width);
    for (Value& value : row.before) {
        decodeValue(m_in, value);
    }
    for (std::size_t i = 0; i < row.after.size(); ++i) {
        decodeValue(m_in, row.after[i]);
        if (row.after[i].type == ValueType::Unchanged && operation == Operation::Update && row.before[i].known()) {
            row.after[i] = row.before[i];
        }
    }
}

void addAll(const Chunk& chunk, ChangeSink& sink) {
    for (ChunkReader reader(chunk); reader.nextTransaction() != nullptr;) {
        while (const Lcr* lcr = reader.next()) {
            sink.addAny(*lcr);
        }
    }
}

} // namespace redoweave
