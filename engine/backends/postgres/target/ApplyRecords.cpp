#include "engine/backends/postgres/target/ApplyRecords.h"

#include <algorithm>

namespace redoweave::postgres {
namespace {

std::string bigintOf(std::uint64_t number) {
    return std::to_string(std::min<std::uint64_t>(number, INT64_MAX));
}

} // namespace

void ConflictTables::store(const std::string& origin, const std::string& table, const std::string& record) {
    m_connection.cached("INSERT INTO public._redoweave_conflict "
                        "SELECT coalesce(max(number), 0) + 1, $1, $2, $3, $4 FROM public._redoweave_conflict",
                        {apply(), origin, table, byteaOf(record)});
}

std::vector<ResolvedConflict> ConflictTables::page(std::optional<std::uint64_t> before) {
    std::vector<ResolvedConflict> conflicts;
    for (const ResultRow& row : m_connection.run(
             R"(
        SELECT number, record FROM (
            SELECT number, record, sum(length(record)) OVER (ORDER BY number DESC) - length(record) AS earlier
            FROM public._redoweave_conflict WHERE apply = $1 AND number < $2 ORDER BY number DESC LIMIT $3) AS page
        WHERE earlier < $4 ORDER BY number DESC)",
             {apply(), bigintOf(before.value_or(INT64_MAX)), bigintOf(conflictsPerPage), bigintOf(bytesPerPage)})) {
        conflicts.push_back(decoded(static_cast<std::uint64_t>(row.integer(0)), row.bytes(1)));
    }
    return conflicts;
}

std::uint64_t ConflictTables::clear(std::uint64_t through) {
    return static_cast<std::uint64_t>(
        m_connection
            .run("WITH gone AS (DELETE FROM public._redoweave_conflict WHERE apply = $1 AND number <= $2) "
                 "SELECT count(*) FROM public._redoweave_conflict WHERE apply = $1 AND number > $2",
                 {apply(), bigintOf(through)})
            .first()
            .integer(0));
}

void ConflictTables::storeDeleted(const std::string& identity, std::int64_t time, const std::string& rank) {
    m_connection.cached("INSERT INTO public._redoweave_deleted VALUES ($1, $2, $3) "
                        "ON CONFLICT (identity) DO UPDATE SET time = $2, rank = $3",
                        {byteaOf(identity), std::to_string(time), byteaOf(rank)});
}

std::string ConflictTables::findDeleted(const std::string& identity) {
    const QueryResult found =
        m_connection.cached("SELECT rank FROM public._redoweave_deleted WHERE identity = $1", {byteaOf(identity)});
    return found.empty() ? "" : found.first().bytes(0);
}

void ConflictTables::storeContested(const std::string& identity, std::int64_t time) {
    m_connection.cached(
        "INSERT INTO public._redoweave_contested VALUES ($1, $2) ON CONFLICT (identity) DO UPDATE SET time = $2",
        {byteaOf(identity), std::to_string(time)});
}

bool ConflictTables::findContested(const std::string& identity) {
    return !m_connection.cached("SELECT FROM public._redoweave_contested WHERE identity = $1", {byteaOf(identity)})
                .empty();
}

void ConflictTables::forgetBefore(std::int64_t time) {
    m_connection.run("WITH gone AS (DELETE FROM public._redoweave_deleted WHERE time < $1) "
                     "DELETE FROM public._redoweave_contested WHERE time < $1",
                     {std::to_string(time)});
}

void Outbox::add(const std::string& queue, const Chunk& chunk) {
    m_connection.cached(
        "INSERT INTO public._redoweave_outbox "
        "SELECT greatest($1, max(number) + 1), $2, $3, $4 FROM public._redoweave_outbox",
        {std::to_string(Clock::system().now().time_since_epoch().count()), m_apply, queue, byteaOf(chunk.bytes())});
}

std::map<std::string, std::uint64_t> Outbox::lastNumbers() {
    std::map<std::string, std::uint64_t> numbers;
    for (const ResultRow& row : m_connection.cached(
             "SELECT queue, max(number) FROM public._redoweave_outbox WHERE apply = $1 GROUP BY 1", {m_apply})) {
        numbers[row.text(0)] = static_cast<std::uint64_t>(row.integer(1));
    }
    return numbers;
}

std::optional<OutboxEntry> Outbox::entry(const std::string& queue, std::uint64_t from) {
    const QueryResult found = m_connection.cached("SELECT number, record FROM public._redoweave_outbox "
                                                  "WHERE number >= $1 AND apply = $2 AND queue = $3 ORDER BY 1 LIMIT 1",
                                                  {bigintOf(from), m_apply, queue});
    if (found.empty()) {
        return std::nullopt;
    }
    return OutboxEntry{static_cast<std::uint64_t>(found.first().integer(0)),
                       std::make_shared<Chunk>(found.first().bytes(1), m_connection.identity())};
}

void Outbox::clear(const std::string& queue, std::uint64_t through) {
    m_connection.cached("DELETE FROM public._redoweave_outbox WHERE number <= $1 AND apply = $2 AND queue = $3",
                        {bigintOf(through), m_apply, queue});
}

} // namespace redoweave::postgres
