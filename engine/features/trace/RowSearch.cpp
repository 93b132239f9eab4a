#include "engine/base/Error.h"
#include "engine/base/notices/Replication.h"
#include "engine/features/FeatureContext.h"
#include "engine/features/LookUp.h"
#include "engine/features/trace/RowEvent.h"
#include "engine/features/trace/RowMatcher.h"
#include "engine/features/trace/TraceCommands.h"
#include "engine/model/ChunkReader.h"
#include "engine/spi/Inspector.h"
#include "engine/topology/Spelling.h"

// The handlers of FindRow and LookUpRow, which search one site's archive and databases for a traced row.
namespace redoweave {
namespace {

/// The lane is locked during each read of this size.
constexpr std::size_t bytesPerRead = 512U << 10U;
constexpr auto timePerPage = std::chrono::seconds(1);

} // namespace

/// Searches for about a second. The page's `next` says where to go on.
RowPage command::FindRow::run(FeatureContext& engine) const {
    OriginLane& lane = lookUp(engine.captures, capture, notices::noSuchCapture).lane();
    const auto deadline = Steady::now() + timePerPage;
    const Position head = lane.head();
    RowMatcher matcher(engine.topology, capture, row);
    RowPage page{.next = from};
    std::deque<RowEvent> found;
    do {
        const std::vector<ChunkPtr> chunks = lane.readArchive(*page.next, bytesPerRead);
        for (const ChunkPtr& chunk : chunks) {
            ChunkReader reader(*chunk);
            while (const TransactionHeader* transaction = reader.nextTransaction()) {
                while (const Lcr* lcr = reader.next()) {
                    if (const auto* change = std::get_if<RowChange>(lcr);
                        change != nullptr && matcher.matches(*change)) {
                        found.emplace_back(chunk->header(), *transaction, *change);
                    } else if (const auto* schema = std::get_if<SchemaChange>(lcr);
                               schema != nullptr && !schema->before && schema->after->type == ObjectType::Table) {
                        page.copied = page.copied || matcher.namesTable(shapeOf(*schema->after));
                    }
                    for (; found.size() > most; ++page.omitted) {
                        found.pop_front();
                    }
                }
            }
        }
        const bool more = !chunks.empty() && chunks.back()->header().end() < head;
        page.next = more ? std::optional(chunks.back()->header().end()) : std::nullopt;
    } while (page.next && Steady::now() < deadline);

    const Heartbeat heartbeat = lane.heartbeat();
    page.stream = heartbeat.stream.id;
    page.earliest = heartbeat.earliest;
    page.hasTable = matcher.hasMetTable() || page.copied;
    page.chunks = mapEach(found, &RowEvent::hex);
    return page;
}

RowPage command::LookUpRow::run(FeatureContext& engine) const {
    const Topology& topology = engine.topology;
    const CaptureSpec* capture = named(topology.captures, element);
    const ApplySpec* apply = named(topology.applies, element);
    if (capture == nullptr && apply == nullptr) {
        throw Error(notices::noSuchCapture(element, joined(namesOf(topology.captures))));
    }
    const NodeSpec& node = *named(topology.nodes, capture != nullptr ? capture->node : apply->node);
    const RowMatcher matcher(topology, element, row);
    RowPage page;
    for (const TableSummary& table : probe(topology, node).tables) {
        if (!matcher.namesTable(table.shape)) {
            continue;
        }
        page.hasTable = true;
        RowLookUp lookUp{table.shape, {}, [&](const Row& values) {
                             const RowChange insert{.table = &table.shape, .after = values};
                             page.chunks.push_back(RowEvent(insert).hex());
                         }};
        for (const std::size_t column : matcher.columnsIn(table.shape)) {
            lookUp.values.emplace_back(column, matcher.values()[lookUp.values.size()]);
        }
        inspectorOf(node).lookUpRows(topology.locationOf(node), lookUp);
    }
    return page;
}

} // namespace redoweave
