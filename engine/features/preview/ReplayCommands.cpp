#include "engine/features/preview/ReplayCommands.h"

#include "engine/base/notices/Replication.h"
#include "engine/features/FeatureContext.h"
#include "engine/features/LookUp.h"
#include "engine/features/preview/RuleContrast.h"
#include "engine/model/ChunkReader.h"

namespace redoweave::command {
namespace {

/// A reload waits for a command, so each does only this much.
constexpr Duration longestStretch = std::chrono::milliseconds(200);

/// The start of the last chunk that begins before `since`, or else of the archive.
Position positionAt(OriginLane& lane, Time since) {
    Scn low = lane.heartbeat().earliest;
    for (Scn high = lane.heartbeat().scn; low + 1 < high;) {
        const Scn middle = low + (high - low) / 2;
        const std::vector<ChunkPtr> chunks = lane.readArchive({middle, 0}, 1);
        (!chunks.empty() && chunks.front()->header().time < since ? low : high) = middle;
    }
    const std::vector<ChunkPtr> chunks = lane.readArchive({low, 0}, 1);
    return chunks.empty() ? Position{low, 0} : chunks.front()->header().start;
}

void count(RuleContrast& contrast, const RowChange& change, ReplayCounts& counts) {
    using Effect = RuleContrast::Effect;
    ++counts.changes;
    try {
        const Effect effect = contrast.effectOn(change);
        counts.more += effect == Effect::PassesNow ? 1 : 0;
        counts.fewer += effect == Effect::PassesNoMore ? 1 : 0;
        counts.altered += effect == Effect::Altered ? 1 : 0;
    } catch (const Error& error) {
        ++counts.failing;
        counts.failure = counts.failure.value_or(error.notice());
    }
}

} // namespace

ReplayCounts ReplayArchive::run(FeatureContext& engine) const {
    OriginLane& lane = lookUp(engine.captures, capture, notices::noSuchCapture).lane();
    RuleContrast contrast(parseRules(running), parseRules(edited), origin);
    ReplayCounts counts{.next = from ? *from : positionAt(lane, since)};
    for (const auto end = Steady::now() + longestStretch; counts.next && Steady::now() < end;) {
        const std::vector<ChunkPtr> chunks =
            counts.next->scn < through ? lane.readArchive(*counts.next, 1) : std::vector<ChunkPtr>();
        if (chunks.empty()) {
            counts.next.reset();
            break;
        }
        const ChunkHeader& header = chunks.front()->header();
        counts.next = header.copy ? Position{header.through, 0} : header.end();
        ChunkReader reader(*chunks.front());
        while (const TransactionHeader* transaction = header.copy ? nullptr : reader.nextTransaction()) {
            contrast.begin(*transaction);
            while (const Lcr* lcr = transaction->time >= since ? reader.next() : nullptr) {
                if (const auto* row = std::get_if<RowChange>(lcr); row != nullptr && messagesIn(*lcr) > 0) {
                    count(contrast, *row, counts);
                }
            }
        }
    }
    return counts;
}

} // namespace redoweave::command
