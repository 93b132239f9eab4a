#pragma once

#include "engine/model/Stream.h"

#include <memory>

namespace redoweave {

/// Marks the chunks of a copy.
struct CopyLabel {
    std::map<std::string, std::uint64_t> requests; ///< Whom it is for: each apply's request id.
    std::string table;                             ///< The one in hand when this chunk was cut.
    std::uint32_t permille = 0;                    ///< How much of the copy ends with this chunk.
    bool emptied = false;                          ///< Its rows were left behind, as none of those applies lay ahead.
};

struct ChunkHeader {
    StreamId stream = 0;
    Position start;
    Scn through = 0;       ///< The last transaction that it holds, or holds a part of.
    bool last = true;      ///< False when that transaction goes on in the next chunk.
    RunId previousRun = 0; ///< Of transaction `start.scn`.
    RunId run = 0;
    Time time; ///< Of its first transaction.
    std::uint64_t messages = 0;
    std::optional<CopyLabel> copy;
    std::vector<std::string> passed; ///< The nodes in its transactions' paths, so that a hop need not decode them.

    [[nodiscard]] Position end() const { return last ? Position{through, 0} : Position{start.scn, start.part + 1}; }
};

class Chunk;
using ChunkPtr = std::shared_ptr<const Chunk>;

/// What queues hold and links carry: some whole transactions, or one part of a large one, with the range of the
/// stream that it covers. It names its own tables, so it can be read alone. Immutable, and shared between queues.
class Chunk {
public:
    /// The payload is `tables` followed by `records`.
    Chunk(ChunkHeader header, std::string_view tables, std::string_view records);
    /// Verifies stored or received bytes. `source` names where they came from, for the Error.
    Chunk(std::string bytes, std::string_view source);

    [[nodiscard]] const ChunkHeader& header() const { return m_header; }
    [[nodiscard]] std::string_view bytes() const { return m_bytes; }
    [[nodiscard]] std::string_view payload() const { return bytes().substr(m_payloadStart, m_payloadSize); }

    /// The same range with nothing in it.
    [[nodiscard]] ChunkPtr emptied() const;

private:
    ChunkHeader m_header;
    std::string m_bytes;
    std::size_t m_payloadStart = 0;
    std::size_t m_payloadSize = 0;
};

} // namespace redoweave
