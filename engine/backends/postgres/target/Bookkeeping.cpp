#include "engine/backends/postgres/target/Bookkeeping.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/Publication.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Storage.h"
#include "engine/model/ValueText.h"
#include "engine/spi/ApplyStateCodec.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

using std::to_string;

// Each table has a primary key, so that a publication FOR ALL TABLES does not keep us from updating it.
constexpr const char* definitions = R"(
CREATE TABLE public._redoweave(format int PRIMARY KEY, mark bigint NOT NULL, last_error bigint NOT NULL, record bytea);
INSERT INTO public._redoweave VALUES (1, 0, 0, NULL);
CREATE TABLE public._redoweave_progress(stream bigint PRIMARY KEY, origin text NOT NULL, scn bigint NOT NULL,
    record bytea NOT NULL);
CREATE TABLE public._redoweave_error(number bigint PRIMARY KEY, origin text NOT NULL, scn bigint NOT NULL,
    table_name text NOT NULL, record bytea NOT NULL);
CREATE TABLE public._redoweave_error_chunk(number bigint, part bigint, record bytea NOT NULL, PRIMARY KEY (number, part));
CREATE TABLE public._redoweave_table(name text PRIMARY KEY, record bytea NOT NULL);
CREATE TABLE public._redoweave_schema(relation oid PRIMARY KEY, record bytea NOT NULL);
CREATE TABLE public._redoweave_copy(stream bigint, table_name text, row_hash text, count bigint NOT NULL,
    PRIMARY KEY (stream, table_name, row_hash));
CREATE TABLE public._redoweave_conflict(number bigint PRIMARY KEY, apply text NOT NULL, origin text NOT NULL,
    table_name text NOT NULL, record bytea NOT NULL);
CREATE TABLE public._redoweave_contested(identity bytea PRIMARY KEY, time bigint NOT NULL);
CREATE TABLE public._redoweave_deleted(identity bytea PRIMARY KEY, time bigint NOT NULL, rank bytea NOT NULL);
CREATE TABLE public._redoweave_outbox(number bigint PRIMARY KEY, apply text NOT NULL, queue text NOT NULL,
    record bytea NOT NULL))";

std::string bigintOf(std::uint64_t number) {
    return std::to_string(std::min<std::uint64_t>(number, INT64_MAX));
}

} // namespace

Announcement decodeAnnouncement(std::string_view record) {
    ByteReader in = unseal(record, applyStateFormat, "_redoweave_schema");
    Announcement announcement{.oid = static_cast<Oid>(in.number()), .created = in.flag()};
    if (!in.atEnd()) {
        announcement.table = decodeTable(in);
    }
    return announcement;
}

bool Bookkeeping::exists() {
    return relationNamed(m_connection, "public._redoweave") != 0;
}

void Bookkeeping::install(bool captured) {
    m_connection.script("BEGIN; SELECT pg_advisory_xact_lock(hashtext('_redoweave'))");
    try {
        if (!exists()) {
            m_connection.script(definitions);
        }
    } catch (const Error& error) {
        const std::string_view state = stateOf(error);
        throw state == "42P07" ? Error(notices::bookkeepingDamaged(m_connection.identity()))
        : state == "42501" || state == "3F000"
            ? Error(notices::cannotKeepBooks(m_connection.identity(), error.notice().arguments[1]))
            : error;
    }
    if (captured) {
        Publication::shareWithCaptures(m_connection,
                                       {"public._redoweave", "public._redoweave_progress", "public._redoweave_schema"});
    }
    m_connection.script("COMMIT");
}

ApplyState Bookkeeping::read() {
    const std::string& where = m_connection.identity();
    ApplyState applyState;
    if (!exists()) {
        return applyState;
    }
    try {
        const std::int64_t format = m_connection.run("SELECT max(format) FROM public._redoweave").first().integer(0);
        if (format > applyStateFormat) {
            throw Error(notices::formatTooNew(where, format, applyStateFormat));
        }
        applyState.progress =
            mapEach(progressRecords(), [&](const auto& stored) { return decodeProgress(stored.second, where); });
        for (const ResultRow& row : m_connection.run("SELECT number, record FROM public._redoweave_error ORDER BY 1")) {
            applyState.errors.push_back(decodeError(row.bytes(1), where));
            applyState.errors.back().number = static_cast<std::uint64_t>(row.integer(0));
        }
        applyState.conflicts = conflictCount();
    } catch (const Error& error) {
        const bool ours =
            notices::dataDamaged.matches(error.notice()) || stateOf(error) == "42P01" || stateOf(error) == "42703";
        throw ours ? Error(notices::bookkeepingDamaged(where)) : error;
    }
    return applyState;
}

std::map<StreamId, std::string> Bookkeeping::progressRecords(std::optional<StreamId> stream) {
    std::map<StreamId, std::string> records;
    for (const ResultRow& row : m_connection.cached(
             "SELECT stream, record FROM public._redoweave_progress WHERE stream = coalesce($1, stream)",
             {stream ? std::optional(to_string(*stream)) : std::nullopt})) {
        records[static_cast<StreamId>(row.integer(0))] = row.bytes(1);
    }
    return records;
}

ApplyState Bookkeeping::applyState() {
    // The raw records are read first, so that differs() notices a commit that a lost connection still had under way.
    m_committed = progressRecords();
    return read();
}

bool Bookkeeping::differs(StreamId stream) {
    return progressRecords(stream)[stream] != entryOrDefault(m_committed, stream);
}

bool Bookkeeping::wentBack() {
    const std::map<StreamId, std::string> stored = progressRecords();
    return std::ranges::any_of(m_committed, [&](const auto& known) {
        const auto found = stored.find(known.first);
        return found == stored.end() ||
               (found->second != known.second &&
                decodeProgress(found->second, {}).position < decodeProgress(known.second, {}).position);
    });
}

void Bookkeeping::beginWrite(const TransactionHeader& provenance) {
    m_saved = m_committed;
    const std::string stamp = byteaOf(encodeStamp({0, false, provenance}));
    if (m_connection.cached("UPDATE public._redoweave SET mark = mark + 1, record = $1", {stamp}).changed != 1) {
        throw Error(notices::bookkeepingDamaged(m_connection.identity()));
    }
}

void Bookkeeping::saveProgress(const Progress& progress) {
    const std::string& record = m_saved[progress.stream.id] = encodeProgress(progress);
    m_connection.cached(
        "INSERT INTO public._redoweave_progress VALUES ($1, $2, $3, $4) "
        "ON CONFLICT (stream) DO UPDATE SET scn = $3, record = $4",
        {to_string(progress.stream.id), progress.stream.origin, to_string(progress.position.scn), byteaOf(record)});
}

void Bookkeeping::dropProgress(StreamId stream) {
    if (const auto record = m_saved.extract(stream)) {
        forgetSources(decodeProgress(record.mapped(), {}).stream.capture);
    }
    m_connection.run("DELETE FROM public._redoweave_progress WHERE stream = $1", {to_string(stream)});
    endCopy(stream);
}

std::uint64_t Bookkeeping::saveError(const ErrorEntry& entry) {
    const std::string takeNumber = "UPDATE public._redoweave SET last_error = last_error + 1 RETURNING last_error";
    const std::string number =
        entry.number != 0 ? to_string(entry.number) : m_connection.run(takeNumber).first().text(0);
    const std::string& table = entry.conflict.table;
    m_connection.run("INSERT INTO public._redoweave_error VALUES ($1, $2, $3, $4, $5) "
                     "ON CONFLICT (number) DO UPDATE SET table_name = $4, record = $5",
                     {number, entry.stream.origin, to_string(entry.scn), isUtf8(table) ? table : hexOf(table),
                      byteaOf(encodeError(entry))});
    return std::stoull(number);
}

void Bookkeeping::addErrorChunk(std::uint64_t number, const Chunk& chunk) {
    m_connection.cached("INSERT INTO public._redoweave_error_chunk SELECT $1, coalesce(max(part) + 1, 0), $2 "
                        "FROM public._redoweave_error_chunk WHERE number = $1::bigint",
                        {to_string(number), byteaOf(chunk.bytes())});
}

ChunkPtr Bookkeeping::errorChunk(std::uint64_t number, std::uint64_t index) {
    const QueryResult found =
        m_connection.cached("SELECT record FROM public._redoweave_error_chunk WHERE number = $1 AND part = $2",
                            {to_string(number), to_string(index)});
    return found.empty() ? nullptr : std::make_shared<Chunk>(found.first().bytes(0), m_connection.identity());
}

void Bookkeeping::deleteError(std::uint64_t number) {
    m_connection.run("WITH chunks AS (DELETE FROM public._redoweave_error_chunk WHERE number = $1) "
                     "DELETE FROM public._redoweave_error WHERE number = $1",
                     {to_string(number)});
}

void Bookkeeping::addConflict(const std::string& origin, const std::string& table, const std::string& record) {
    m_connection.cached("INSERT INTO public._redoweave_conflict "
                        "SELECT coalesce(max(number), 0) + 1, $1, $2, $3, $4 FROM public._redoweave_conflict",
                        {m_apply, origin, table, byteaOf(record)});
}

ApplyStore::ConflictRecords Bookkeeping::conflicts(std::uint64_t before, std::size_t limit, std::size_t bytes) {
    ConflictRecords records;
    for (const ResultRow& row : m_connection.run(
             R"(
        SELECT number, record FROM (
            SELECT number, record, sum(length(record)) OVER (ORDER BY number DESC) - length(record) AS earlier
            FROM public._redoweave_conflict WHERE apply = $1 AND number < $2 ORDER BY number DESC LIMIT $3) AS page
        WHERE earlier < $4 ORDER BY number DESC)",
             {m_apply, bigintOf(before), bigintOf(limit), bigintOf(bytes)})) {
        records.emplace_back(static_cast<std::uint64_t>(row.integer(0)), row.bytes(1));
    }
    return records;
}

void Bookkeeping::clearConflicts(std::uint64_t through) {
    // The highest number stays as a blank row. If it were used again, a repeated clear would delete a newer record.
    m_connection.run(R"(
        WITH newest AS (SELECT max(number) AS highest FROM public._redoweave_conflict),
            blanked AS (UPDATE public._redoweave_conflict SET apply = '', origin = '', table_name = '', record = ''
                        FROM newest WHERE apply = $1 AND number <= $2 AND number = highest)
        DELETE FROM public._redoweave_conflict USING newest
        WHERE ((apply = $1 AND number <= $2) OR apply = '') AND number < highest)",
                     {m_apply, bigintOf(through)});
}

std::uint64_t Bookkeeping::conflictCount() {
    const std::string query = "SELECT count(*) FROM public._redoweave_conflict WHERE apply = $1";
    return static_cast<std::uint64_t>(m_connection.run(query, {m_apply}).first().integer(0));
}

void Bookkeeping::storeDeleted(const std::string& identity, std::int64_t time, const std::string& rank) {
    m_connection.cached("INSERT INTO public._redoweave_deleted VALUES ($1, $2, $3) "
                        "ON CONFLICT (identity) DO UPDATE SET time = $2, rank = $3",
                        {byteaOf(identity), std::to_string(time), byteaOf(rank)});
}

std::string Bookkeeping::findDeleted(const std::string& identity) {
    const QueryResult found =
        m_connection.cached("SELECT rank FROM public._redoweave_deleted WHERE identity = $1", {byteaOf(identity)});
    return found.empty() ? "" : found.first().bytes(0);
}

void Bookkeeping::storeContested(const std::string& identity, std::int64_t time) {
    m_connection.cached(
        "INSERT INTO public._redoweave_contested VALUES ($1, $2) ON CONFLICT (identity) DO UPDATE SET time = $2",
        {byteaOf(identity), std::to_string(time)});
}

bool Bookkeeping::findContested(const std::string& identity) {
    return !m_connection.cached("SELECT FROM public._redoweave_contested WHERE identity = $1", {byteaOf(identity)})
                .empty();
}

void Bookkeeping::forgetBefore(std::int64_t time) {
    m_connection.run("WITH gone AS (DELETE FROM public._redoweave_deleted WHERE time < $1) "
                     "DELETE FROM public._redoweave_contested WHERE time < $1",
                     {std::to_string(time)});
}

void Bookkeeping::addToOutbox(const std::string& queue, const Chunk& chunk) {
    m_connection.cached(
        "INSERT INTO public._redoweave_outbox "
        "SELECT greatest($1, max(number) + 1), $2, $3, $4 FROM public._redoweave_outbox",
        {std::to_string(Clock::system().now().time_since_epoch().count()), m_apply, queue, byteaOf(chunk.bytes())});
}

std::map<std::string, std::uint64_t> Bookkeeping::outboxes() {
    std::map<std::string, std::uint64_t> numbers;
    for (const ResultRow& row : m_connection.cached(
             "SELECT queue, max(number) FROM public._redoweave_outbox WHERE apply = $1 GROUP BY 1", {m_apply})) {
        numbers[row.text(0)] = static_cast<std::uint64_t>(row.integer(1));
    }
    return numbers;
}

std::optional<OutboxEntry> Bookkeeping::outboxEntry(const std::string& queue, std::uint64_t from) {
    const QueryResult found = m_connection.cached("SELECT number, record FROM public._redoweave_outbox "
                                                  "WHERE number >= $1 AND apply = $2 AND queue = $3 ORDER BY 1 LIMIT 1",
                                                  {bigintOf(from), m_apply, queue});
    if (found.empty()) {
        return std::nullopt;
    }
    return OutboxEntry{static_cast<std::uint64_t>(found.first().integer(0)),
                       std::make_shared<Chunk>(found.first().bytes(1), m_connection.identity())};
}

void Bookkeeping::clearOutbox(const std::string& queue, std::uint64_t through) {
    m_connection.cached("DELETE FROM public._redoweave_outbox WHERE number <= $1 AND apply = $2 AND queue = $3",
                        {bigintOf(through), m_apply, queue});
}

void Bookkeeping::beginCopyOf(StreamId stream, const std::string& table, Found found) {
    m_connection.cached("DELETE FROM public._redoweave_copy WHERE stream = $1 AND table_name = $2",
                        {to_string(stream), table});
    m_connection.cached("INSERT INTO public._redoweave_copy VALUES ($1, $2, '', $3)",
                        {to_string(stream), table, to_string(static_cast<int>(found))});
}

Bookkeeping::Found Bookkeeping::found(StreamId stream, const std::string& table) {
    const QueryResult row = m_connection.cached(
        "SELECT count FROM public._redoweave_copy WHERE stream = $1 AND table_name = $2 AND row_hash = ''",
        {to_string(stream), table});
    return row.empty() ? Found::Rows : static_cast<Found>(row.first().integer(0));
}

void Bookkeeping::noteExisting(StreamId stream, const std::string& table, const std::string& hashes) {
    m_connection.run(fmt::format(
        "INSERT INTO public._redoweave_copy SELECT {}, {}, hash, count(*) FROM ({}) AS h(hash) GROUP BY hash", stream,
        literal(table), hashes));
}

bool Bookkeeping::takeExisting(StreamId stream, const std::string& table, const std::string& hash) {
    const std::string take = "UPDATE public._redoweave_copy SET count = count - 1 "
                             "WHERE stream = $1 AND table_name = $2 AND row_hash = $3 AND count > 0";
    return m_connection.cached(take, {to_string(stream), table, hash}).changed > 0;
}

void Bookkeeping::leaveForEndOfCopy(StreamId stream, const LeftForEnd& work) {
    m_connection.cached(
        "INSERT INTO public._redoweave_copy VALUES ($1, $2, '=' || $3 || $4, length($3)) ON CONFLICT DO NOTHING",
        {to_string(stream), work.table, work.column, work.declared});
}

std::vector<Bookkeeping::LeftForEnd> Bookkeeping::leftForEndOfCopy(StreamId stream) {
    const QueryResult found = m_connection.cached(R"(
        SELECT table_name, substr(row_hash, 2, count::int), substr(row_hash, 2 + count::int)
        FROM public._redoweave_copy WHERE stream = $1 AND row_hash LIKE '=%')",
                                                  {to_string(stream)});
    return mapEach(found.rows, [](const ResultRow& row) { return LeftForEnd{row.text(0), row.text(1), row.text(2)}; });
}

void Bookkeeping::endCopy(StreamId stream) {
    m_connection.cached("DELETE FROM public._redoweave_copy WHERE stream = $1", {to_string(stream)});
}

TableOwners Bookkeeping::ownersOf(const std::string& table) {
    const QueryResult found =
        m_connection.cached("SELECT record FROM public._redoweave_table WHERE name = $1", {table});
    return found.empty() ? TableOwners() : TableOwners::decoded(found.first().bytes(0));
}

void Bookkeeping::saveOwners(const std::string& table, const TableOwners& owners) {
    if (owners.name.empty() && owners.sources.empty()) {
        m_connection.cached("DELETE FROM public._redoweave_table WHERE name = $1", {table});
    } else {
        m_connection.cached(
            "INSERT INTO public._redoweave_table VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET record = $2",
            {table, byteaOf(owners.encoded())});
    }
}

void Bookkeeping::forgetSources(const std::string& capture) {
    for (const ResultRow& row : m_connection.run("SELECT name, record FROM public._redoweave_table")) {
        TableOwners owners = TableOwners::decoded(row.bytes(1));
        for (const TableOwners::TableSource& source : std::set(owners.sources)) {
            if (source.capture == capture) {
                owners.sources.erase(source);
                owners.sources.insert({source.origin});
                saveOwners(row.text(0), owners);
            }
        }
    }
}

void Bookkeeping::announce(const Announcement& announcement) {
    ByteWriter out = beginSealed(applyStateFormat);
    out.number(announcement.oid);
    out.byte(announcement.created ? 1 : 0);
    if (announcement.table) {
        encode(out, *announcement.table);
    }
    const std::string oid = to_string(announcement.oid);
    m_connection.cached(
        "INSERT INTO public._redoweave_schema VALUES ($1, $2) ON CONFLICT (relation) DO UPDATE SET record = $2",
        {oid, byteaOf(seal(std::move(out)))});
    if (!announcement.table) {
        m_connection.cached("DELETE FROM public._redoweave_schema WHERE relation = $1", {oid});
    }
}

std::vector<Announcement> Bookkeeping::announcements() {
    const QueryResult all = exists() ? m_connection.run("SELECT record FROM public._redoweave_schema") : QueryResult();
    return mapEach(all.rows, [](const ResultRow& row) { return decodeAnnouncement(row.bytes(0)); });
}

} // namespace redoweave::postgres
