#pragma once

#include "engine/model/Stream.h"

#include <memory>

namespace redoweave {

/// Marks a chunk as part of a copy (an initial load or a refill), and says whom the copy is for.
struct CopyLabel {
    std::map<std::string, std::uint64_t> requests; ///< The applies that asked for the copy, each with its request id.
    std::string table;                             ///< The table that was being copied when this chunk was cut.
    std::uint32_t permille = 0;                    ///< The copy's progress at the end of this chunk.
    bool emptied = false; ///< The rows were dropped, since no apply in `requests` lies downstream.
};

/// The range of a stream that a chunk covers, and what a queue or a link needs to know without decoding the payload.
struct ChunkHeader {
    StreamId stream = 0;
    Position start;
    Scn through = 0;       ///< The last transaction that the chunk covers, wholly or in part.
    bool last = true;      ///< False if transaction `through` continues in the next chunk.
    RunId previousRun = 0; ///< The run that captured transaction `start.scn`.
    RunId run = 0;
    Time time; ///< Of the chunk's first transaction.
    std::uint64_t messages = 0;
    std::optional<CopyLabel> copy;
    std::vector<std::string> passed; ///< The nodes in its transactions' paths, so that a hop need not decode them.

    [[nodiscard]] Position end() const { return last ? Position{through, 0} : Position{start.scn, start.part + 1}; }
};

class Chunk;
using ChunkPtr = std::shared_ptr<const Chunk>;

/// The unit that queues hold and links carry: some whole transactions, or one part of a large one, with the range of
/// the stream that it covers. A chunk has its tables' shapes, so it decodes alone. Immutable, so threads may share it.
class Chunk {
public:
    /// The payload is `tables` followed by `records`.
    Chunk(ChunkHeader header, std::string_view tables, std::string_view records);
    /// Verifies the checksum of stored or received bytes. Throws Error, in which `source` names where they came from.
    Chunk(std::string bytes, std::string_view source);

    [[nodiscard]] const ChunkHeader& header() const { return m_header; }
    [[nodiscard]] std::string_view bytes() const { return m_bytes; }
    [[nodiscard]] std::string_view payload() const { return bytes().substr(m_payloadStart, m_payloadSize); }

    /// A chunk that covers the same range and has no payload, so that a receiver's position still advances.
    [[nodiscard]] ChunkPtr emptied() const;

private:
    ChunkHeader m_header;
    std::string m_bytes;
    std::size_t m_payloadStart = 0;
    std::size_t m_payloadSize = 0;
};

} // namespace redoweave
