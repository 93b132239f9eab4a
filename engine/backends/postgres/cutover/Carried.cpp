#include "engine/backends/postgres/cutover/Carried.h"

namespace redoweave::postgres {
namespace {

constexpr const char* followerSort = "follower";

} // namespace

std::optional<Error> betweenApplies(Connection& connection, const std::function<void()>& work) {
    // Each transaction of an apply begins by updating this row. Others' sessions queue behind our later locks.
    connection.script("BEGIN; SET LOCAL lock_timeout = 0; SELECT FROM public._redoweave FOR UPDATE; "
                      "SET LOCAL lock_timeout = '10s'");
    try {
        work();
        connection.script("COMMIT");
        return std::nullopt;
    } catch (const Error& error) {
        if (stateOf(error).empty()) {
            throw;
        }
        connection.script("ROLLBACK");
        return error;
    }
}

Carried::Carried(Connection& connection, std::string origin, std::string sort)
    : m_connection(connection), m_origin(std::move(origin)), m_sort(std::move(sort)) {
    connection.script("CREATE TABLE IF NOT EXISTS public._redoweave_carried(origin text, sort text, key text, "
                      "version text NOT NULL, detail text NOT NULL, PRIMARY KEY (origin, sort, key))");
    for (const ResultRow& row : connection.run(
             "SELECT sort, key, version, detail FROM public._redoweave_carried WHERE origin = $1 AND sort IN ($2, $3)",
             {m_origin, m_sort, followerSort})) {
        if (row.view(0) == followerSort) {
            m_isFollower = true;
        } else {
            m_records[row.text(1)] = {row.text(2), row.text(3)};
        }
    }
}

bool Carried::isCurrent(const std::string& key, const std::string& version) const {
    const auto found = m_records.find(key);
    return found != m_records.end() && found->second.version == version;
}

std::optional<Error> Carried::carry(const std::string& key, const Record& record, const std::function<void()>& work) {
    std::optional<Error> refusal = betweenApplies(m_connection, [&] {
        work();
        m_connection.cached("INSERT INTO public._redoweave_carried VALUES ($1, $2, $3, $4, $5) "
                            "ON CONFLICT (origin, sort, key) DO UPDATE SET version = $4, detail = $5",
                            {m_origin, m_sort, key, record.version, record.detail});
    });
    if (!refusal) {
        m_records[key] = record;
    }
    return refusal;
}

std::optional<Error> Carried::remove(const std::string& key, const std::function<void()>& work) {
    std::optional<Error> refusal = betweenApplies(m_connection, [&] {
        work();
        m_connection.cached("DELETE FROM public._redoweave_carried WHERE (origin, sort, key) = ($1, $2, $3)",
                            {m_origin, m_sort, key});
    });
    if (!refusal) {
        m_records.erase(key);
    }
    return refusal;
}

void Carried::markFollower(Connection& connection, const std::string& origin) {
    if (const std::optional<Error> refusal = Carried(connection, origin, followerSort).carry({}, {}, [] {})) {
        throw Error(*refusal);
    }
}

} // namespace redoweave::postgres
