#pragma once

#include "engine/model/Chunk.h"
#include "engine/model/Conflicts.h"

namespace redoweave {

/// What one transaction or copy did to one row: one change or, once rules have been at it, none to two. It owns its
/// bytes, which copies share.
class Mention {
public:
    Mention(const ChunkHeader& header, const TransactionHeader& transaction, const RowChange& change);
    /// Of a change that is in no stream.
    explicit Mention(const RowChange& change) : Mention({.through = 1}, {.scn = 1}, change) {}
    explicit Mention(ChunkPtr chunk);
    /// Takes what hex() gave. Throws Error for anything else.
    static Mention ofHex(const std::string& hex);

    [[nodiscard]] std::string hex() const;
    [[nodiscard]] const ChunkPtr& chunk() const { return m_chunk; }
    [[nodiscard]] const TransactionHeader& transaction() const { return m_content->transaction; }
    [[nodiscard]] const std::vector<RowChange>& changes() const { return m_content->changes; }
    [[nodiscard]] std::vector<ChangeDetail> details() const;
    /// Whoever stands here in the stream, or further, has had it.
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
