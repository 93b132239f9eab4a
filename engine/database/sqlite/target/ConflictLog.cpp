#include "engine/database/sqlite/target/ConflictLog.h"

#include "engine/database/Ledger.h"
#include "engine/model/LcrCodec.h"
#include "engine/model/ValueText.h"

#include <array>

namespace redoweave::sqlite {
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
        if (!row.values().empty() && row.values().size() != table.columns().size()) {
            ByteReader::fail();
        }
    }
    conflict.change = detailOf({operation, &table, 0, rows[0].values(), rows[1].values()}, rows[2].values());
    conflict.lost = loggedValuesOf(table, rows[3].values());
    return conflict;
}

} // namespace

void ConflictLog::add(const std::string& origin, const Terms& terms, ConflictKind kind, const Ruling& ruling,
                      const RowChange& change, const Row& current) {
    const Row& loser = ruling.winner == Ruling::Winner::Incoming ? current : change.after;
    Row lost(ruling.winner == Ruling::Winner::Both ? 0 : loser.size(), Value{ValueType::NotLogged});
    for (const std::size_t column : lost.empty() ? std::vector<std::size_t>() : ruling.columns) {
        lost[column] = loser[column];
    }

    ByteWriter out = beginSealed(ledgerFormat);
    out.time(terms.now);
    out.text(origin);
    out.number(terms.scn);
    out.byte(static_cast<std::uint8_t>(kind));
    out.byte(static_cast<std::uint8_t>(ruling.method));
    out.byte(static_cast<std::uint8_t>(ruling.winner));
    encode(out, *change.table);
    out.byte(static_cast<std::uint8_t>(change.operation));
    for (const Row* row : std::array<const Row*, 4>{&change.before, &change.after, &current, &lost}) {
        out.text(StoredRow::bytesOf(*row));
    }
    m_database.cached("INSERT INTO _redoweave_conflict VALUES (NULL, ?, ?, ?, ?)")
        .with(m_apply, origin, change.table->name(), Value::ofBlob(seal(std::move(out))))
        .run();
    ++m_added;
}

std::vector<ResolvedConflict> ConflictLog::page(std::optional<std::uint64_t> before) {
    constexpr std::size_t bytesPerPage = 256U << 10U;
    sql::Statement rows = m_database.prepare(
        "SELECT number, record FROM _redoweave_conflict WHERE apply = ? AND number < ? ORDER BY number DESC LIMIT 200");
    rows.with(m_apply, before.value_or(INT64_MAX));
    std::vector<ResolvedConflict> conflicts;
    for (std::size_t bytes = 0; bytes < bytesPerPage && rows.step(); bytes += rows.blob(1).size()) {
        conflicts.push_back(decodeConflict(unseal(rows.blob(1), ledgerFormat, "_redoweave_conflict")));
        conflicts.back().apply = m_apply;
        conflicts.back().number = rows.count(0);
    }
    return conflicts;
}

void ConflictLog::clear(std::uint64_t through) {
    m_database.prepare("DELETE FROM _redoweave_conflict WHERE apply = ? AND number <= ?")
        .with(m_apply, std::min<std::uint64_t>(through, INT64_MAX))
        .run();
}

void ConflictLog::expire(Time now) {
    if (now >= m_nextExpiry) {
        for (const std::string table : {"_redoweave_deleted", "_redoweave_contested"}) {
            m_database.prepare("DELETE FROM " + table + " WHERE time < ?")
                .with((now - std::chrono::days(30)).time_since_epoch().count())
                .run();
        }
        m_nextExpiry = now + std::chrono::days(1);
    }
}

void ConflictLog::noteContested(const TableShape& table, const Row& row, Time now) {
    expire(now);
    m_database.cached("INSERT OR REPLACE INTO _redoweave_contested VALUES (?, ?)")
        .with(Value::ofBlob(identityOf(table, row)), now.time_since_epoch().count())
        .run();
}

bool ConflictLog::isContested(const TableShape& table, const Row& row) {
    sql::Statement& found = m_database.cached("SELECT 1 FROM _redoweave_contested WHERE identity = ?");
    const bool contested = found.with(Value::ofBlob(identityOf(table, row))).step();
    found.reset();
    return contested;
}

void ConflictLog::noteDeleted(const TableShape& table, const Row& row, std::size_t rank, Time now) {
    expire(now);
    m_database.cached("INSERT OR REPLACE INTO _redoweave_deleted VALUES (?, ?, ?)")
        .with(Value::ofBlob(identityOf(table, row)), now.time_since_epoch().count(),
              Value::ofBlob(StoredRow::bytesOf({row[rank]})))
        .run();
}

StoredRow ConflictLog::rankOfDeleted(const TableShape& table, const Row& row) {
    sql::Statement found = m_database.prepare("SELECT rank FROM _redoweave_deleted WHERE identity = ?");
    return found.with(Value::ofBlob(identityOf(table, row))).step() ? StoredRow(std::string(found.blob(0)))
                                                                    : StoredRow();
}

} // namespace redoweave::sqlite
