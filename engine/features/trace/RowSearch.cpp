#include "engine/features/trace/RowSearch.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Replication.h"
#include "engine/features/trace/RowEvent.h"
#include "engine/features/trace/RowMatcher.h"
#include "engine/model/ChunkReader.h"
#include "engine/spi/Inspector.h"
#include "engine/topology/Spelling.h"

namespace redoweave {
namespace {

/// The lane is locked during each read of this size.
constexpr std::size_t bytesPerRead = 512U << 10U;
constexpr auto timePerPage = std::chrono::seconds(1);

} // namespace

RowPage findRow(const Topology& topology, OriginLane& lane, const command::FindRow& command) {
    const auto deadline = std::chrono::steady_clock::now() + timePerPage;
    const Position head = lane.head();
    RowMatcher matcher(topology, command.capture, command.row);
    RowPage page{.next = command.from};
    std::deque<RowEvent> found;
    do {
        const std::vector<ChunkPtr> chunks = lane.readArchive(*page.next, bytesPerRead);
        for (const ChunkPtr& chunk : chunks) {
            ChunkReader reader(*chunk);
            while (const TransactionHeader* transaction = reader.nextTransaction()) {
                while (const Lcr* lcr = reader.next()) {
                    if (const auto* row = std::get_if<RowChange>(lcr); row != nullptr && matcher.matches(*row)) {
                        found.emplace_back(chunk->header(), *transaction, *row);
                    } else if (const auto* schema = std::get_if<SchemaChange>(lcr);
                               schema != nullptr && !schema->before && schema->after->type == ObjectType::Table) {
                        page.copied = page.copied || matcher.namesTable(shapeOf(*schema->after));
                    }
                    for (; found.size() > command.most; ++page.omitted) {
                        found.pop_front();
                    }
                }
            }
        }
        const bool more = !chunks.empty() && chunks.back()->header().end() < head;
        page.next = more ? std::optional(chunks.back()->header().end()) : std::nullopt;
    } while (page.next && std::chrono::steady_clock::now() < deadline);

    const Heartbeat heartbeat = lane.heartbeat();
    page.stream = heartbeat.stream.id;
    page.earliest = heartbeat.earliest;
    page.hasTable = matcher.hasMetTable() || page.copied;
    for (const RowEvent& rowEvent : found) {
        page.chunks.push_back(rowEvent.hex());
    }
    return page;
}

RowPage lookUpRow(const Topology& topology, const command::LookUpRow& command) {
    const CaptureSpec* capture = named(topology.captures, command.element);
    const ApplySpec* apply = named(topology.applies, command.element);
    if (capture == nullptr && apply == nullptr) {
        throw Error(notices::noSuchCapture(command.element, joined(namesOf(topology.captures))));
    }
    const NodeSpec& node = *named(topology.nodes, capture != nullptr ? capture->node : apply->node);
    const RowMatcher matcher(topology, command.element, command.row);
    RowPage page;
    for (const TableSummary& table : probe(topology, node).tables) {
        if (!matcher.namesTable(table.shape)) {
            continue;
        }
        page.hasTable = true;
        RowLookUp lookUp{table.shape, {}, [&](const Row& row) {
                             const RowChange insert{.table = &table.shape, .after = row};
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
