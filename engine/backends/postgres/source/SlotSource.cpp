#include "engine/backends/postgres/source/SlotSource.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/RowReading.h"
#include "engine/backends/postgres/WriterProtection.h"
#include "engine/backends/postgres/source/Rewrites.h"
#include "engine/backends/postgres/target/Bookkeeping.h"
#include "engine/base/Lists.h"
#include "engine/base/Sqlite.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace redoweave::postgres {
namespace {

using Fate = AppliedChanges::Fate;

/// How often a position that only other databases' work has moved is stored and confirmed.
constexpr Duration idleAdvance = 1s;
/// While the stream is quiet, the catalog is looked at no more often than this.
constexpr Duration catalogPeriod = 300ms;

/// A notice that names the oldest writing transaction, for which the creation of a slot waits.
std::optional<Notice> obstacleToSnapshot(Connection& connection) {
    const QueryResult oldest = connection.run("SELECT pid FROM pg_locks WHERE locktype = 'transactionid' AND mode = "
                                              "'ExclusiveLock' ORDER BY age(transactionid) DESC LIMIT 1");
    return oldest.empty()
               ? std::nullopt
               : std::optional(notices::copyAwaitsTransaction(connection.identity(), oldest.first().text(0)));
}

/// Those of `tables` that `names` has, or all if that is empty.
std::vector<const CatalogTable*> chosenAmong(const CatalogTables& tables, const std::vector<std::string>& names) {
    return allWhere(mapEach(tables, [](const auto& entry) { return &entry.second; }),
                    [&](const CatalogTable* table) { return names.empty() || sql::isAmong(table->name(), names); });
}

} // namespace

SlotSource::SlotSource(const std::string& address, TableSelection selection, SourceContext context)
    : m_context(std::move(context)), m_names(m_context.folder, selection.wants), m_selection(std::move(selection)),
      m_control(address, m_context.checkInterrupt), m_resources{address, slotNameFor(m_context.folder)},
      m_publication(m_control, m_resources) {
    m_selection.wants = [this](const CatalogTable& table) { return m_names.wants(table); };
    m_control.onStall(m_context.noteStall);
    commitLocally(m_control);
    // Even a capture that cannot go on must not leave the application's updates failing, as after pg_upgrade.
    protectWriters(m_control);
    const std::optional<Checkpoint> recovered =
        m_context.checkpoint.empty() ? std::nullopt : decodeCheckpoint(m_context);
    ContinuityCheck continuity(m_control, m_resources, m_context);
    const std::optional<Lsn> resumed = resumePosition(continuity, recovered);
    m_gap = !resumed && !m_context.checkpoint.empty();
    m_stored = resumed ? *recovered : Checkpoint();
    m_stored.timeline = continuity.timeline();
    if (const std::optional<SlotResources> stored = storedSlotResources(m_context.folder); stored != m_resources) {
        // The two addresses may yet be of one server, so the name changes too.
        if (stored && !resumed) {
            abandonSlotResources(m_context.folder, *stored);
            m_resources.name =
                fmt::format("{}_{:012x}", stored->name.substr(0, stored->name.rfind('_')), randomId() >> 16U);
        }
        storeSlotResources(m_context.folder, m_resources);
    }
    CatalogTables known = recovered ? loadTables(m_context.folder, recovered->tables) : CatalogTables();
    if (!resumed) {
        dropSlot(m_control, m_resources.name, m_context.checkInterrupt);
        m_publication.create();
    }
    if (m_context.appliedChanges.fate != Fate::NoApply) {
        Bookkeeping(m_control).install(true);
    }
    if (!resumed) {
        start(std::move(known));
        return;
    }
    enableFailover(m_control, m_resources, m_context.checkInterrupt);
    m_catalog = readCatalog(m_control, m_resources.name).tables;
    m_storedGeneration = m_follower.emplace(std::move(known)).generation();
    m_decoder.emplace(*m_follower, m_context, m_stored.appliedScns, m_control.codePage());
    m_log.emplace(m_control, m_resources, *resumed, m_context.checkInterrupt, m_context.wake);
}

/// Nothing for a new stream, and for one whose log is lost and that may pass the gap.
std::optional<Lsn> SlotSource::resumePosition(ContinuityCheck& continuity,
                                              const std::optional<Checkpoint>& recovered) const {
    if (m_context.checkpoint.empty()) {
        return std::nullopt;
    }
    const ContinuityCheck::Verdict verdict =
        recovered ? continuity.resumePosition(*recovered) : notices::slotLost(m_control.identity(), m_resources.name);
    if (const auto* position = std::get_if<Lsn>(&verdict)) {
        return *position;
    }
    return m_context.mayPassGap ? std::nullopt : throw Error(std::get<Notice>(verdict));
}

/// Creates the slot. The tables are published first, since pgoutput reads publications as of each change's own time.
void SlotSource::start(CatalogTables known) {
    publish();
    takeSnapshot(ExportedSnapshot::Slot::Kept, m_context.checkInterrupt);
    enableFailover(m_control, m_resources, m_context.checkInterrupt);
    // After a gap, tables that are still the ones which the targets know follow as usual.
    std::erase_if(known, [&](const auto& entry) {
        const auto now = m_nextState->tables.find(entry.first);
        return now == m_nextState->tables.end() || now->second.name() != entry.second.name();
    });
    for (const Oid oid : m_nextState->taken) {
        known.insert(*m_nextState->tables.find(oid));
    }
    m_follower.emplace(std::move(known)).resetMemberships(m_nextState->tables);
    LogDecoder::AppliedScns appliedScns;
    for (const Progress& progress : Bookkeeping(m_snapshot->connection()).read().progress) {
        if (progress.instantiated) {
            appliedScns[progress.stream.id] = {progress.stream.capture, progress.position.scn};
        }
    }
    m_decoder.emplace(*m_follower, m_context, std::move(appliedScns), m_control.codePage());
    m_log.emplace(m_control, m_resources, m_snapshot->position(), m_context.checkInterrupt, m_context.wake);
}

/// Reconciles the publication with the catalog, and returns the catalog as it is afterwards.
Catalog SlotSource::publish() {
    if (!m_publication.exists()) {
        throw Error(notices::slotLost(m_control.identity(), m_resources.name));
    }
    Catalog catalog = readCatalog(m_control, m_resources.name);
    m_names.follow(catalog.tables);
    std::map<std::string, std::string> names;
    for (const auto& [oid, table] : catalog.tables) {
        // Such as s.t and public."s.t".
        if (m_selection.wants(table) && !names.try_emplace(table.name(), table.sqlName()).second) {
            throw Error(notices::namesCollide(table.sqlName(), names.at(table.name())));
        }
    }
    while (m_publication.reconcile(catalog.tables, m_selection)) {
        catalog = readCatalog(m_control, m_resources.name);
    }
    m_catalog = catalog.tables;
    return catalog;
}

SchemaFollower::CatalogState SlotSource::catalogStateOf(Connection& connection, CatalogTables tables) const {
    SchemaFollower::CatalogState state{std::move(tables)};
    if (m_follower) {
        markRewritten(connection, m_follower->known(), state.tables);
    }
    for (auto& [oid, table] : state.tables) {
        const bool known = m_follower && m_follower->known().contains(oid);
        table.object.ancestry.formerNames = m_names.of(table);
        if (m_selection.wants(table) && (known || table.published())) {
            state.taken.insert(oid);
        }
    }
    if (m_context.appliedChanges.fate != Fate::NoApply) {
        for (const Announcement& last : Bookkeeping(connection).announcements()) {
            if (last.table && state.taken.contains(last.oid) && sameTable(*last.table, state.tables.at(last.oid))) {
                state.applied.insert(last.oid);
            }
        }
    }
    return state;
}

void SlotSource::takeSnapshot(ExportedSnapshot::Slot slot, const Interrupt& interrupt) {
    if (m_log) {
        m_log->mark(); // Gives the checkpoint a transaction that vouches for the snapshot's catalog.
    }
    const Steady::time_point began = Steady::now();
    std::optional<Notice> waiting;
    const Interrupt sayingWhy = [&, asked = began]() mutable {
        interrupt();
        if (m_context.noteStall && Steady::now() - asked > 1s) {
            asked = Steady::now();
            waiting = obstacleToSnapshot(m_control);
        }
        if (waiting) {
            m_context.noteStall(*waiting);
        }
    };
    Connection& inSnapshot = m_snapshot.emplace(m_resources, slot, interrupt, sayingWhy).connection();
    inSnapshot.requireSameServer(m_control);
    m_nextState = catalogStateOf(inSnapshot, readTables(inSnapshot, m_resources.name));
    m_nextState->position = m_snapshot->position();
    m_range = {m_snapshot->position(), true};
    m_version.clear();
    const ApplyState applyState = Bookkeeping(inSnapshot).read();
    const auto failing = mapEach(applyState.errors, [](const ErrorEntry& error) { return error.stream.id; });
    m_applied = streamsHeldWhole(applyState.progress, {failing.begin(), failing.end()});
}

bool SlotSource::beginSnapshot() {
    publish();
    takeSnapshot(ExportedSnapshot::Slot::Temporary, m_context.checkInterrupt);
    m_log->keepToAll();
    return true;
}

Source::Copier SlotSource::exportSnapshot(const Interrupt& checkInterrupt) {
    publish();
    takeSnapshot(ExportedSnapshot::Slot::Temporary, checkInterrupt);
    m_log->keepToAll();
    CatalogTables taken = m_nextState->tables;
    std::erase_if(taken, [&](const auto& table) { return !m_nextState->taken.contains(table.first); });
    const auto snapshot = std::make_shared<ExportedSnapshot>(*std::exchange(m_snapshot, std::nullopt));
    return [snapshot, taken](const std::vector<std::string>& tables, auto&&... rest) {
        snapshot->copy(chosenAmong(taken, tables), rest...);
    };
}

/// Chooses the next range to read, and the catalog state for it. A catalog whose version is the same before and after a
/// position is the one at that position.
SlotSource::ReadRange SlotSource::nextRange(Lsn end) {
    m_log->keepToVisible();
    for (int tries = 0; catalogVersion(m_control) != m_version; ++tries) {
        const Lsn before = end;
        Catalog catalog = publish();
        m_version = catalog.version;
        m_nextState = catalogStateOf(m_control, std::move(catalog.tables));
        // The slot does not show DDL, so a transaction of our own marks this catalog's place in the log.
        end = m_nextState->position = m_log->mark();
        if (tries == 2) {
            m_version.clear();
            return {before, false};
        }
    }
    return {end, true};
}

Source::Mined SlotSource::mine(ChangeSink& sink) {
    const bool awaited = m_context.lookIsAwaited && m_context.lookIsAwaited();
    if (!m_range) {
        m_snapshot.reset();
        const Steady::time_point start = Steady::now();
        if (!awaited && start - m_lastPoll < catalogPeriod && m_log->quiet()) {
            m_log->wakeOnNews(1ms);
            return {};
        }
        m_range = nextRange(m_log->end(awaited));
        m_lastPoll = Steady::now();
        m_pollCost = std::chrono::duration_cast<Duration>(m_lastPoll - start);
    }
    const std::uint64_t sent = m_decoder->sent();
    const bool gap = std::exchange(m_gap, false);
    if (gap) {
        sink.begin(m_decoder->headerAt(m_context.clock.now()));
        sink.add(CounterChange{CounterType::Gap});
        sink.end();
    }
    if (m_nextState) {
        m_decoder->send(m_follower->begin(*std::exchange(m_nextState, std::nullopt)), sink);
    }
    m_decoder->expectTags(m_publication.hasTags());
    if (!m_log->read(m_range->end, [&](std::string_view message) { m_decoder->take(message, sink); })) {
        std::this_thread::sleep_for(1ms);
        m_range = nextRange(m_range->end);
    }

    Mined mined{.more = m_log->position() < m_range->end || !m_range->settles};
    if (m_log->position() >= m_range->end) {
        m_decoder->send(m_range->settles ? m_follower->settle() : SchemaFollower::Changes(), sink);
        m_range.reset();
    }
    const bool due = awaited || mined.more || Steady::now() - m_lastStored >= idleAdvance;
    mined.advanced = gap || m_decoder->sent() != sent || m_follower->generation() != m_storedGeneration ||
                     (due && m_log->position() != m_stored.position);
    if (m_snapshot && !mined.more) {
        m_context.wake->raise();
    } else if (!mined.more) {
        // Resting keeps the catalog checks to a part of the time, however large the catalog is.
        m_log->wakeOnNews(std::min<Duration>(2 * m_pollCost, 100ms));
    }
    return mined;
}

/// Reconciles the catalog with the stream, which may lag: a table's name in the stream counts as a former name, and a
/// table that the stream has yet to drop is still listed.
std::vector<SchemaObject> SlotSource::definitions() const {
    std::vector<SchemaObject> objects;
    for (const auto& [oid, table] : m_catalog) {
        std::vector<std::string>& formers = objects.emplace_back(definitionOf(table)).ancestry.formerNames =
            m_names.of(table);
        const auto known = m_follower->known().find(oid);
        if (known == m_follower->known().end()) {
            continue;
        }
        if (known->second.name() != table.name()) {
            formers.push_back(known->second.name());
        }
        // The log may yet bring values of columns that have been dropped.
        for (std::size_t i = 0; i < known->second.attributes.size(); ++i) {
            const Column& column = known->second.object.columns[i];
            if (!table.columnNumbered(known->second.attributes[i].number) &&
                named(objects.back().columns, column.name) == nullptr) {
                objects.back().columns.push_back(column);
            }
        }
    }
    for (const auto& [oid, table] : m_follower->known()) {
        if (!m_catalog.contains(oid)) {
            objects.push_back(definitionOf(table));
        }
    }
    return objects;
}

/// Returns false where the role may not read the table, as for one that the rules discard, or where the table is gone.
bool SlotSource::peek(const std::string& table, const RowVisitor& visit, std::optional<std::uint64_t> limit) {
    const auto found = std::ranges::find_if(m_catalog, [&](const auto& entry) { return entry.second.name() == table; });
    if (found == m_catalog.end()) {
        return false;
    }
    Connection connection(m_resources.address, [this] { keepAlive(); });
    return readInSlices(connection, found->second, limit, [&](const TableShape& shape, const Row& row) {
        keepAlive();
        visit(shape, row);
    });
}

void SlotSource::keepAlive() {
    m_context.checkInterrupt();
    if (m_log) {
        m_log->ping();
    }
}

std::string SlotSource::checkpoint() {
    const std::uint64_t tablesBefore = m_stored.tables;
    if (m_storedGeneration != m_follower->generation()) {
        m_storedGeneration = m_follower->generation();
        m_stored.tables = storeTables(m_context.folder, m_follower->known());
        m_tablesReplaced = true;
    }
    const auto sameScn = [](const auto& left, const auto& right) { return left.second.scn == right.second.scn; };
    const LogDecoder::AppliedScns& appliedScns = m_decoder->appliedScns();
    const bool reshaped = m_stored.tables != tablesBefore;
    const bool sent = std::exchange(m_storedSent, m_decoder->sent()) != m_decoder->sent() ||
                      !std::ranges::equal(appliedScns, m_stored.appliedScns, sameScn);
    // `delivered` stays as early as it can: a standby that lacks only what comes later has lost nothing of ours.
    if (reshaped || sent || (!m_stored.lastDelivered && m_log->lastCommit())) {
        m_stored.lastDelivered = m_log->lastCommit();
        m_stored.delivered = reshaped || !m_stored.lastDelivered
                                 ? m_log->position()
                                 : std::max(m_stored.delivered, m_log->afterLastCommit());
    }
    m_stored.position = m_log->position();
    m_stored.appliedScns = appliedScns;
    return encodeCheckpoint(m_stored);
}

void SlotSource::committed() {
    m_lastStored = Steady::now();
    if (std::exchange(m_tablesReplaced, false)) {
        removeOtherTables(m_context.folder, m_stored.tables);
    }
    if (!std::exchange(m_hasCommitted, true)) {
        ContinuityCheck::forgetLoss(m_context.folder);
    }
    m_log->confirm(m_stored.position);
}

std::vector<std::string> SlotSource::copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                          const CopyObserver& observer) {
    const std::vector<const CatalogTable*> chosen = chosenAmong(m_follower->known(), tables);
    const std::vector<std::string> found = mapEach(chosen, &CatalogTable::name);
    m_log->closeStream();
    m_snapshot.value().copy(chosen, sink, observer);
    m_snapshot.reset();
    return allWhere(tables, [&](const std::string& name) { return !sql::isAmong(name, found); });
}

} // namespace redoweave::postgres
