#pragma once

#include "engine/base/Bytes.h"
#include "engine/model/Chunk.h"

namespace redoweave {

/// Iterates over a chunk's transactions and LCRs. The chunk must outlive the reader and the values that it returns.
/// Throws Error on a malformed chunk. For one thread at a time; several readers may share a chunk.
class ChunkReader {
public:
    explicit ChunkReader(const Chunk& chunk);

    /// Skips the rest of the current transaction, and moves to the next transaction or part. Null after the last.
    const TransactionHeader* nextTransaction();
    /// The transaction's next LCR, valid until the next call. Null after its last. A new value is Unchanged only
    /// where the old one was not logged.
    const Lcr* next();

private:
    void readRow(Operation operation);

    ByteReader m_in;
    std::vector<TableShape> m_tables;
    TransactionHeader m_transaction;
    Lcr m_lcr;
};

/// Adds all the LCRs of a chunk to the sink's open transaction.
void addAll(const Chunk& chunk, ChangeSink& sink);

} // namespace redoweave
