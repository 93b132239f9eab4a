#pragma once

#include "engine/base/Sqlite.h"
#include "engine/model/Chunk.h"
#include "engine/queue/LaneState.h"

#include <span>

namespace redoweave {

/// A chunk and the offset of its start.
struct LaneEntry {
    LaneOffset start;
    ChunkPtr chunk;

    [[nodiscard]] LaneOffset end() const {
        return {chunk->header().end(), start.messages + chunk->header().messages, start.bytes + chunk->bytes().size()};
    }
};

/// Where a chunk starts, and when its first transaction was committed.
struct ChunkLocation {
    LaneOffset offset;
    std::optional<Time> time;
};

/// One lane's SQLite file. Only the state record says which chunks count: rows beyond its head are a transaction that a
/// crash cut short, and rows before its base wait to be deleted. Used under the lane's mutex. Throws Error.
class LaneStore {
public:
    /// Creates the file if need be. With `synced`, each write is on disk when it returns.
    LaneStore(const std::filesystem::path& file, bool synced);

    std::optional<LaneState> load();
    /// One commit: deletes the chunks from `dropFrom` on, adds `entries`, and replaces the state. Each is optional.
    void write(std::optional<Position> dropFrom, std::span<const LaneEntry> entries, const LaneState* state);
    /// Deletes a bounded number of the chunks before `base`, and shrinks the file a little. Returns whether to go on.
    bool trim(Position base);

    ChunkLocation find(Position position); ///< The last chunk that starts at or before `position`.
    /// The chunks from `from`, which is a chunk's start, to before `to`: one at least, then up to `maxBytes`.
    std::vector<ChunkPtr> read(Position from, Position to, std::size_t maxBytes);
    /// The first transaction from `from` on that is no older than `time` and has at least `bytes` before it, or `to`.
    LaneOffset firstToKeep(const LaneOffset& from, const LaneOffset& to, Time time, std::uint64_t bytes);

    static void remove(const std::filesystem::path& file);

private:
    bool deleteBefore(Position base);
    bool shrink();

    std::string m_name;
    bool m_synced;
    sql::Database m_database;
};

} // namespace redoweave
