#pragma once

#include "engine/model/Chunk.h"
#include "engine/support/Bytes.h"

#include <unordered_map>

namespace redoweave {

/// Encodes the records of a chunk in the making, and the tables that they name.
class PayloadWriter {
public:
    /// Without `keepAllOldValues`, it keeps only those of the key and the changed columns.
    explicit PayloadWriter(bool keepAllOldValues = true) : m_keepAllOldValues(keepAllOldValues) {}

    void add(const TransactionHeader& header);
    void add(const RowChange& change);
    void add(const SchemaChange& change);
    void add(const CounterChange& change);
    void add(const Message& message);

    [[nodiscard]] std::size_t size() const { return m_records.size(); }
    /// Takes the first `size` bytes of records out, as a chunk.
    ChunkPtr cut(ChunkHeader header, std::size_t size);

private:
    std::size_t indexOf(const TableShape& table);
    void mark(RuleMark rule);

    bool m_keepAllOldValues;
    ByteWriter m_tables;
    std::unordered_map<std::uint64_t, std::size_t> m_tableIndex;
    ByteWriter m_records;
    std::vector<std::string> m_passed;
};

} // namespace redoweave
