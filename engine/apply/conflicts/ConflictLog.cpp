#include "engine/apply/conflicts/ConflictLog.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/Lists.h"
#include "engine/base/MemberCoding.h"
#include "engine/model/LcrCodec.h"
#include "engine/spi/ApplyStateCodec.h"

#include <array>

namespace redoweave {
namespace {

ResolvedConflict decodeConflict(ByteReader in) {
    constexpr std::array winners{"incoming", "current", "both"};
    ResolvedConflict conflict{.time = in.time(),
                              .origin = std::string(in.text()),
                              .scn = in.number(),
                              .kind = in.choice(ConflictKind::MissingRow),
                              .method = in.choice(ConflictMethod::Additive),
                              .winner = winners.at(in.index(winners.size()))};
    const TableShape table = decodeShape(in);
    const Operation operation = in.choice(Operation::Delete);
    std::array<StoredRow, 4> rows;
    for (StoredRow& row : rows) {
        row = StoredRow(std::string(in.text()));
        ByteReader::failIf(!row.values().empty() && row.values().size() != table.columns().size());
    }
    conflict.change = detailOf({operation, &table, 0, rows[0].values(), rows[1].values()}, rows[2].values());
    conflict.lost = loggedValuesOf(table, rows[3].values());
    return conflict;
}

Value asValue(std::uint64_t number) {
    return Value::ofInteger(static_cast<std::int64_t>(number));
}

std::uint64_t numberIn(const Value& value) {
    return static_cast<std::uint64_t>(value.integer);
}

/// Longer than a row's plain identity, so that the two kinds of record can share a table.
std::string identityIn(StreamId stream, const TableShape& table, const Row& row) {
    ByteWriter out;
    out.raw(identityOf(table, row));
    out.fixed(stream);
    return std::move(out.bytes());
}

} // namespace

void ConflictLog::add(const std::string& origin, const ConflictContext& context, ConflictKind kind,
                      const HandlerDecision& decision, const RowChange& change, const Row& current) {
    const Row& loser = decision.winner == HandlerDecision::Winner::Incoming ? current : change.after;
    Row lost(decision.winner == HandlerDecision::Winner::Both ? 0 : loser.size(), Value{ValueType::NotLogged});
    for (const std::size_t column : lost.empty() ? std::vector<std::size_t>() : decision.columns) {
        lost[column] = loser[column];
    }

    ByteWriter out = beginSealed(applyStateFormat);
    code(out, context.now, origin, context.scn);
    out.byte(static_cast<std::uint8_t>(kind));
    out.byte(static_cast<std::uint8_t>(decision.method));
    out.byte(static_cast<std::uint8_t>(decision.winner));
    encode(out, *change.table);
    out.byte(static_cast<std::uint8_t>(change.operation));
    for (const Row* row : std::array<const Row*, 4>{&change.before, &change.after, &current, &lost}) {
        out.text(StoredRow::bytesOf(*row));
    }
    m_store.addConflict(origin, change.table->name(), seal(std::move(out)));
    ++m_added;
}

std::vector<ResolvedConflict> ConflictLog::page(std::optional<std::uint64_t> before) {
    constexpr std::size_t conflictsPerPage = 200;
    constexpr std::size_t bytesPerPage = 256U << 10U;
    std::vector<ResolvedConflict> conflicts;
    for (const auto& [number, record] : m_store.conflicts(before.value_or(INT64_MAX), conflictsPerPage, bytesPerPage)) {
        conflicts.push_back(decodeConflict(unseal(record, applyStateFormat, "_redoweave_conflict")));
        conflicts.back().apply = m_apply;
        conflicts.back().number = number;
    }
    return conflicts;
}

void ConflictLog::expire(Time now) {
    if (now >= m_nextExpiry) {
        m_store.forgetBefore((now - std::chrono::days(30)).time_since_epoch().count());
        m_nextExpiry = now + std::chrono::days(1);
    }
}

void ConflictLog::noteContested(const TableShape& table, const Row& row, Time now) {
    expire(now);
    m_store.storeContested(identityOf(table, row), now.time_since_epoch().count());
}

bool ConflictLog::isContested(const TableShape& table, const Row& row) {
    return m_store.findContested(identityOf(table, row));
}

void ConflictLog::noteDeleted(const TableShape& table, const Row& row, const Value& rank,
                              const ConflictContext& context) {
    expire(context.now);
    m_store.storeDeleted(identityOf(table, row), context.now.time_since_epoch().count(),
                         StoredRow::bytesOf({rank, asValue(context.stream), asValue(context.scn)}));
}

StoredRow ConflictLog::rankOfDeleted(const TableShape& table, const Row& row) {
    const StoredRow stored(m_store.findDeleted(identityOf(table, row)));
    return stored.values().empty() ? stored : StoredRow(Row{stored.values().front()});
}

StoredRow ConflictLog::rankOfMissedDelete(const TableShape& table, const Row& row, const ConflictContext& context) {
    const StoredRow stored(context.missed.empty() ? "" : m_store.findDeleted(identityOf(table, row)));
    const Row& fields = stored.values();
    const auto seen = fields.size() < 3 ? context.missed.end() : context.missed.find(numberIn(fields[1]));
    return seen != context.missed.end() && seen->second < numberIn(fields[2]) ? StoredRow(Row{fields[0]}) : StoredRow();
}

void ConflictLog::noteSuperseded(const TableShape& table, const Row& row, StreamId own, const std::vector<Scn>& scns,
                                 Time now) {
    expire(now);
    const Row values = mapEach(scns, asValue);
    m_store.storeDeleted(identityIn(own, table, row), now.time_since_epoch().count(), StoredRow::bytesOf(values));
}

std::vector<Scn> ConflictLog::superseded(const TableShape& table, const Row& row, StreamId own) {
    const StoredRow stored(m_store.findDeleted(identityIn(own, table, row)));
    return mapEach(stored.values(), numberIn);
}

} // namespace redoweave
