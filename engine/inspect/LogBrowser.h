#pragma once

#include "engine/inspect/Entanglement.h"
#include "engine/model/LogEntry.h"
#include "engine/queue/OriginLane.h"

namespace redoweave {

/// Shows the changes that a capture still keeps, delivered or not, without its copies. Thread-safe.
class LogBrowser {
public:
    /// A page from `from` on, or from the oldest change kept. An empty `table` means all.
    LogPage read(OriginLane& lane, Position from, const std::string& table, LogLevel level);

private:
    const Entanglement& entanglementOfLarge(OriginLane& lane, const ChunkHeader& part);

    std::mutex m_mutex;
    /// Of the last transaction that took several chunks, and so takes several pages.
    std::pair<StreamId, Scn> m_large;
    Entanglement m_largeEntanglement;
};

} // namespace redoweave
