#pragma once

#include "engine/model/Chunk.h"
#include "engine/support/Bytes.h"

namespace redoweave {

/// Decodes a chunk, which must outlive it. Throws Error on a malformed one.
class ChunkReader {
public:
    explicit ChunkReader(const Chunk& chunk);

    /// Moves to the next transaction, or part of one, passing over what is left of this one. Null after the last.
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
