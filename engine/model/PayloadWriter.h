#pragma once

#include "engine/base/Bytes.h"
#include "engine/model/Chunk.h"

#include <unordered_map>

namespace redoweave {

/// Encodes records, and the shapes of the tables that they name, until cut() makes a chunk. For one thread at a time.
class PayloadWriter {
public:
    /// Without `keepAllOldValues`, a row that has a key keeps only the old values of the key and the changed columns.
    explicit PayloadWriter(bool keepAllOldValues = true) : m_keepAllOldValues(keepAllOldValues) {}

    void add(const TransactionHeader& header);
    void add(const RowChange& change);
    void add(const SchemaChange& change);
    void add(const CounterChange& change);
    void add(const Message& message);

    [[nodiscard]] std::size_t size() const { return m_records.size(); }
    /// Moves the first `size` bytes of records into a new chunk. `size` must fall on a record boundary.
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
