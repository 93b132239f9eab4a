#pragma once

#include "engine/api/LogEntry.h"
#include "engine/features/browse/UniqueSwapDetector.h"
#include "engine/queue/OriginLane.h"

namespace redoweave {

/// Pages through a capture's archive and undelivered changes as redo and undo SQL. Copies are skipped. Thread-safe.
class LogBrowser {
public:
    /// Reads one page from `from`, or from the oldest change still kept. An empty `table` selects all tables.
    LogPage read(OriginLane& lane, Position from, const std::string& table, LogLevel level);

private:
    const UniqueSwapDetector& swapsOfLarge(OriginLane& lane, const ChunkHeader& part);

    std::mutex m_mutex;
    /// Caches the swaps of the last transaction that spanned several chunks, since it also spans several pages.
    std::pair<StreamId, Scn> m_large;
    UniqueSwapDetector m_largeSwaps;
};

} // namespace redoweave
