#pragma once

#include "engine/api/Conflicts.h"
#include "engine/model/Chunk.h"

namespace redoweave {

/// What one transaction or copy did to a traced row: one change or, after rules, zero to two. It is held as a chunk, so
/// that it can pass the real rule filters and be sent. Immutable; copies share the bytes.
class RowEvent {
public:
    RowEvent(const ChunkHeader& header, const TransactionHeader& transaction, const RowChange& change);
    /// Wraps a change that is in no stream, such as a row read from a database.
    explicit RowEvent(const RowChange& change) : RowEvent({.through = 1}, {.scn = 1}, change) {}
    explicit RowEvent(ChunkPtr chunk);
    /// The inverse of hex(). Throws Error unless the chunk holds exactly one row change.
    static RowEvent ofHex(const std::string& hex);

    [[nodiscard]] std::string hex() const;
    [[nodiscard]] const ChunkPtr& chunk() const { return m_chunk; }
    [[nodiscard]] const TransactionHeader& transaction() const { return m_content->transaction; }
    [[nodiscard]] const std::vector<RowChange>& changes() const { return m_content->changes; }
    [[nodiscard]] std::vector<ChangeDetail> details() const;
    /// A subscriber at this position or beyond has received the event.
    [[nodiscard]] Position end() const;

private:
    struct Content {
        TransactionHeader transaction;
        std::vector<std::unique_ptr<TableShape>> tables;
        std::vector<RowChange> changes;
    };

    ChunkPtr m_chunk;
    std::shared_ptr<Content> m_content = std::make_shared<Content>();
};

} // namespace redoweave
