#include "engine/features/compare/CompareWorker.h"

#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Sites.h"
#include "engine/features/compare/ContentionGuard.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/ValueText.h"
#include "engine/spi/DatabaseSummary.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/TargetReader.h"
#include "engine/topology/Sites.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

/// In hexadecimal, a piece must fit a message of the bus.
constexpr std::size_t bytesPerPiece = 384U << 10U;
constexpr std::size_t bytesPerFetch = 2U << 20U;
constexpr std::size_t bytesPerRead = 1U << 20U;

OriginTable described(TableSummary summary) {
    OriginTable table{std::move(summary.shape)};
    for (const Column& column : summary.object.columns) {
        const bool leads =
            !table.shape.key().empty() && table.shape.columns()[table.shape.key().front()] == column.name;
        const std::string type = column.native ? column.native->type : "";
        if (leads && (summary.keyIsRowid || type == "smallint" || type == "integer" || type == "bigint")) {
            table.seekable = column.name;
        }
        if (column.generated) {
            table.generated.push_back(column.name);
        }
    }
    return table;
}

} // namespace

CompareWorker::CompareWorker(Topology topology, Capture& capture, Pacer& pacer, const command::ConsultCapture& first)
    : m_topology(std::move(topology)), m_capture(capture), m_pacer(pacer),
      m_node(capture.lane().config().stream.origin), m_limitedTo(first.limitedTo),
      m_archiveUser('\0' + std::to_string(first.job)) {
    m_routes = allWhere(routesOf(m_topology), [&](const Route& route) {
        return route.capture == capture.name() && (!m_limitedTo || siteOf(m_topology, route.apply) == *m_limitedTo);
    });
    if (m_limitedTo && m_routes.empty()) {
        throw Error(notices::notOperator(*m_limitedTo));
    }
    m_capture.lane().keepArchiveFor(m_archiveUser, true);
}

CompareWorker::~CompareWorker() {
    m_lease.revoke();
    if (m_answer.valid()) {
        m_answer.wait();
    }
    m_capture.lane().keepArchiveFor(m_archiveUser, false);
}

CaptureAnswer CompareWorker::consult(const command::ConsultCapture& command) {
    const std::scoped_lock lock(m_mutex);
    if (command.limitedTo && command.limitedTo != m_limitedTo) {
        throw Error(notices::notOperator(*command.limitedTo));
    }
    m_lease.renew();
    if (command.step == m_step + 1 && (!m_answer.valid() || m_answer.wait_for(0s) == std::future_status::ready)) {
        m_permille = 0;
        m_answer = std::async(std::launch::async, [this, request = decodeCompareRequest(bytesInHex(command.question))] {
            const auto began = Steady::now();
            std::string answer =
                encoded(std::visit([this](const auto& one) { return CompareReply(this->answer(one)); }, request));
            if (m_backgroundPatience) {
                m_pacer.charge(Steady::now() - began);
            }
            return answer;
        });
        ++m_step;
    }
    if (command.step != m_step) {
        throw Error(notices::comparisonEnded());
    }
    // A new request waits only briefly, since the client may have other captures to start.
    if (m_answer.wait_for(command.question.empty() ? 20ms : 1ms) != std::future_status::ready) {
        return {false, {}, m_permille};
    }
    const std::string_view whole = m_answer.get();
    return {true, hexOf(whole.substr(std::min<std::size_t>(command.offset, whole.size()), bytesPerPiece)),
            whole.size()};
}

Description CompareWorker::answer(const Describe& request) {
    if (request.backgroundPatience && m_capture.condition().state != State::Running) {
        throw Error(notices::comparisonLostCapture());
    }
    // The second pass of a slice goes on at once.
    if (request.backgroundPatience && !m_backgroundPatience && m_pacer.isResting()) {
        throw Error(notices::verificationAwaitsTurn());
    }
    m_backgroundPatience = request.backgroundPatience;
    Description description{m_capture.lane().heartbeat().stream.id};
    if (description.stream == 0) {
        return description;
    }
    const ApplySpec* apply = stageOn(m_topology.applies, m_node);
    const std::unique_ptr<TargetReader> reader =
        apply != nullptr ? readerOf(m_topology, *apply, [this] { m_lease.check(); }) : nullptr;
    for (TableSummary& table : probe(m_topology, *named(m_topology.nodes, m_node)).tables) {
        if (m_limitedTo && derivedFrom(table.shape).empty()) {
            continue;
        }
        OriginTable& added = description.tables.emplace_back(described(std::move(table)));
        for (const auto& filler : reader ? reader->ownersOf(added.shape) : std::vector<TargetReader::TableOwner>()) {
            added.appliedFrom.insert(filler.origin);
        }
    }
    for (const Progress& progress : reader ? reader->applyState().progress : std::vector<Progress>()) {
        if (progress.instantiated && !progress.copy) {
            description.applied[progress.stream.id] = progress.position.scn;
        }
    }
    for (const ErrorEntry& error : reader ? reader->applyState().errors : std::vector<ErrorEntry>()) {
        description.failed.insert(error.stream.id);
    }
    m_described = description.tables;
    return description;
}

std::vector<DerivedTable> CompareWorker::derivedFrom(const TableShape& table) const {
    std::vector<DerivedTable> all;
    for (const Route& route : m_routes) {
        appendAll(all, derive(rulesTo(m_topology, route), m_node, table));
    }
    return all;
}

/// Which rows lie in a range tells the values of its column, so a limited job may use only a column that it gets.
bool CompareWorker::mayTestRange(const std::string& table, const KeyRange& range) const {
    return !m_limitedTo || std::ranges::any_of(m_described, [&](const OriginTable& origin) {
        const auto carriesIt = [&](const DerivedTable& derived) {
            return contains(derived.intact, origin.shape.key().front());
        };
        return origin.shape.name() == table && !origin.seekable.empty() && origin.seekable == range.column &&
               std::ranges::all_of(derivedFrom(origin.shape), carriesIt);
    });
}

void CompareWorker::borrow(Capture::ReadRequest readRequest) {
    if (m_backgroundPatience) {
        readRequest.background = true;
        readRequest.snapshotPatience =
            std::chrono::seconds(std::min<std::uint64_t>(*m_backgroundPatience, readRequest.snapshotPatience.count()));
        const NodeSpec& node = *named(m_topology.nodes, m_node);
        if (readRequest.read &&
            !inspectorOf(node).awaitOpenWriters(m_topology.locationOf(node), readRequest.snapshotPatience,
                                                readRequest.checkInterrupt)) {
            throw Error(notices::comparisonKeptWaiting(m_node, readRequest.snapshotPatience.count()));
        }
    }
    m_capture.serveRead(readRequest);
}

ChecksumSink& CompareWorker::checksums() {
    return m_checksums ? *m_checksums : throw Error(notices::comparisonEnded());
}

ChangeSink& CompareWorker::filterChain(bool queued) {
    m_filters.clear();
    ChangeSink* sink = &checksums();
    for (auto rules = m_rules.rbegin(); rules != m_rules.rend(); ++rules) {
        if (!queued || rules->element != m_capture.name()) {
            sink = &m_filters.emplace_back(*rules, m_node).before(*sink);
        }
    }
    return *sink;
}

ScanResult CompareWorker::answer(const Scan& request) {
    const Route* route = firstWhere(m_routes, [&](const Route& each) { return each.apply == request.apply; });
    if (route == nullptr) {
        throw Error(notices::comparisonEnded());
    }
    m_rules = rulesTo(m_topology, *route);
    const NodeSpec& target = *named(m_topology.nodes, named(m_topology.applies, route->apply)->node);
    m_checksums.emplace(request.tables, target)
        .expect(request.asOf ? ChecksumSink::Input::Undone : ChecksumSink::Input::InFlight);
    if (request.originTables.empty()) {
        return m_checksums->result();
    }

    ChangeSink& sink = filterChain(false);
    Scn frozenAt = 0;
    const auto read = [&](const Source::Copier& copy, Scn scn) {
        frozenAt = scn;
        m_checksums->expect(ChecksumSink::Input::State);
        const TransactionHeader header{.copied = true};
        sink.begin(header);
        unsigned calls = 0;
        const auto checkLease = [this] { m_lease.check(); };
        const NodeSpec& node = *named(m_topology.nodes, m_node);
        ContentionGuard contention(
            m_node,
            m_backgroundPatience ? inspectorOf(node).lockWaitCheck(m_topology.locationOf(node), checkLease) : nullptr);
        const Source::CopyObserver observer = [&](const std::string& /*table*/, double fraction) {
            if (calls++ % 64 == 0) {
                m_permille = static_cast<std::uint64_t>(1000 * fraction);
                m_lease.check();
                contention.check();
            }
        };
        KeyRanges ranges(request.ranges.begin(), request.ranges.end());
        std::erase_if(ranges, [&](const auto& range) { return !mayTestRange(range.first, range.second); });
        copy(request.originTables, sink, observer, ranges);
        sink.end();
    };
    borrow({!request.asOf, sink, [this] { m_lease.check(); }, read});

    if (request.asOf) {
        if (*request.asOf > frozenAt) {
            throw Error(notices::streamWentBack(m_node));
        }
        m_checksums->expect(ChecksumSink::Input::Undone);
        replay(*request.asOf, frozenAt, {});
    }
    return m_checksums->result();
}

void CompareWorker::replay(Scn after, Scn through, const std::vector<std::string>& untrackedNodes) {
    ChangeSink& sink = filterChain(true);
    for (Position from{after, 0}; from.scn < through;) {
        const std::vector<ChunkPtr> chunks = m_capture.lane().readArchive(from, bytesPerRead);
        if (chunks.empty() || chunks.front()->header().start > from) {
            if (untrackedNodes.empty()) {
                throw Error(notices::comparisonOvertaken(m_capture.name(), from.scn));
            }
            from = chunks.empty() ? Position{through, 0} : from;
        }
        for (const ChunkPtr& chunk : chunks) {
            m_lease.check();
            from = chunk->header().end();
            ChunkReader reader(*chunk);
            while (const TransactionHeader* transaction = chunk->header().copy ? nullptr : reader.nextTransaction()) {
                const std::vector<std::string>& path = transaction->path;
                if (transaction->scn <= after || transaction->scn > through ||
                    std::ranges::find_first_of(path, untrackedNodes) != path.end()) {
                    continue;
                }
                sink.begin(*transaction);
                while (const Lcr* lcr = reader.next()) {
                    sink.addAny(*lcr);
                }
                sink.end();
            }
        }
    }
}

std::set<std::size_t> CompareWorker::answer(const NoteInFlight& request) {
    if (request.tables && m_limitedTo) { // This would bypass the rules on the way.
        throw Error(notices::notOperator(*m_limitedTo));
    }
    if (request.tables) {
        m_rules = {rulesOf(m_topology, m_capture.name(), named(m_topology.captures, m_capture.name())->rules)};
        m_checksums.emplace(*request.tables, *named(m_topology.nodes, m_node));
    }
    checksums().expect(ChecksumSink::Input::InFlight);
    if (request.tables) {
        borrow({true, filterChain(false), [this] { m_lease.check(); }});
    }
    replay(request.after, m_capture.lane().totals().scn, request.untrackedNodes);
    return m_checksums->unsettled();
}

std::vector<RangeSum> CompareWorker::answer(const SumParts& request) {
    std::vector<RangeSum> sums;
    for (const HashRange& range : request.ranges) {
        m_lease.check();
        ByteReader::failIf((range.last - range.first + 1) >> splitBits == 0);
        checksums().suspects().sumParts(range, sums);
    }
    return sums;
}

FetchedRows CompareWorker::answer(const FetchRows& request) {
    RowStore& store = request.inFlight ? checksums().inFlight() : checksums().suspects();
    FetchedRows fetched;
    std::size_t bytes = 0;
    const auto take = [&](std::vector<HashedRow>& entries) {
        for (HashedRow& entry : entries) {
            bytes += entry.row.size() + sizeof(HashedRow);
            fetched.entries.push_back(std::move(entry));
        }
        return bytes < bytesPerFetch;
    };
    for (const HashRange& range : request.ranges) {
        if (const auto next = bytes < bytesPerFetch ? store.forEachKey(range, take) : range.first) {
            fetched.rest.push_back({range.tableIndex, *next, range.last});
        }
    }
    return fetched;
}

} // namespace redoweave::comparing
