#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/cutover/Carried.h"
#include "engine/backends/postgres/cutover/UnloggedData.h"
#include "engine/base/notices/Moves.h"
#include "engine/topology/Spelling.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

constexpr std::int64_t bytesPerPiece = 4 << 20;

/// The MD5 of the MD5s of the pieces of large object `m`. Its descriptor is closed when the transaction ends.
const std::string digest = fmt::format("(SELECT md5(string_agg(md5(lo_get(m.oid, at, {0})), '' ORDER BY at)) "
                                       "FROM generate_series(0, lo_lseek64(lo_open(m.oid, 262144), 0, 2), {0}) at)",
                                       bytesPerPiece);

/// Each large object's OID, and a text that changes with it. Only a superuser sees its pages, and need not read them.
QueryResult versionsAt(Connection& source) {
    const bool seesPages = source.run("SELECT has_table_privilege('pg_largeobject', 'SELECT')").first().flag(0);
    return source.run(fmt::format(
        "SELECT m.oid, concat_ws(' ', m.xmin, md5(obj_description(m.oid, 'pg_largeobject')), {}) FROM "
        "pg_largeobject_metadata m ORDER BY 1",
        seesPages ? "(SELECT count(*) || ' ' || sum(p.xmin::text::int8) FROM pg_largeobject p WHERE loid = m.oid)"
                  : digest));
}

void copyContents(Connection& source, Connection& target, const std::string& oid) {
    target.cached("SELECT lo_unlink(oid) FROM pg_largeobject_metadata WHERE oid = $1", {oid});
    target.cached("SELECT lo_create($1)", {oid});
    for (std::int64_t at = 0;; at += bytesPerPiece) {
        const std::string piece =
            source.cached("SELECT lo_get($1, $2, $3)", {oid, std::to_string(at), std::to_string(bytesPerPiece)})
                .first()
                .text(0);
        target.cached("SELECT lo_put($1, $2, $3)", {oid, std::to_string(at), piece});
        if (std::ssize(piece) < 2 * bytesPerPiece) {
            return;
        }
    }
}

/// Returns whether the owner, the privileges and the comment could all be given. A missing role prevents that.
bool copyAccess(Connection& source, Connection& target, const std::string& oid, Findings& findings) {
    bool whole = true;
    for (const ResultRow& row : source.cached(R"(
        SELECT format('COMMENT ON LARGE OBJECT %s IS %L', $1::oid, obj_description($1::oid, 'pg_largeobject')), NULL
        UNION ALL SELECT format('ALTER LARGE OBJECT %s OWNER TO %s', oid, lomowner::regrole), pg_get_userbyid(lomowner)
        FROM pg_largeobject_metadata WHERE oid = $1::oid
        UNION ALL SELECT format('GRANT %s ON LARGE OBJECT %s TO %s%s', privilege_type, oid, coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'),
                                CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END), pg_get_userbyid(nullif(grantee, 0))
        FROM pg_largeobject_metadata, aclexplode(lomacl) WHERE oid = $1::oid)",
                                              {oid})) {
        if (row.isNull(1) || !target.cached("SELECT FROM pg_roles WHERE rolname = $1", {row.text(1)}).empty()) {
            target.run(row.text(0));
        } else {
            appendOnce(findings, notices::roleMissing(row.text(1)));
            whole = false;
        }
    }
    return whole;
}

} // namespace

std::string versionOfLargeObjects(ServerOrigin& origin) {
    return origin.hidesSomething ? "" : joined(mapEach(versionsAt(origin.connection).rows, [](const ResultRow& object) {
        return object.text(1);
    }));
}

void carryLargeObjects(ServerOrigin& origin, Connection& target, Findings& findings) {
    Connection& source = origin.connection;
    if (origin.hidesSomething) { // No rule says which of them belong to hidden rows.
        if (!source.run("SELECT FROM pg_largeobject_metadata LIMIT 1").empty()) {
            findings.push_back(notices::leftOutByRules("pg_largeobject"));
        }
        return;
    }
    Carried carried(target, origin.spec.node, "large object");
    std::set<std::string> held;
    for (const ResultRow& row : target.run("SELECT oid FROM pg_largeobject_metadata")) {
        held.insert(row.text(0));
    }
    const auto digestAt = [](Connection& database, const std::string& oid) {
        return database.cached("SELECT " + digest + " FROM (SELECT $1::oid) m(oid)", {oid}).first().text(0);
    };
    const auto note = [&](const std::string& oid, const std::optional<Error>& refusal) {
        if (refusal) {
            findings.push_back(notices::objectRefused("LARGE OBJECT " + oid, reasonOf(*refusal)));
        }
    };
    for (const ResultRow& object : versionsAt(source)) {
        const std::string oid = object.text(0);
        const bool exists = held.erase(oid) > 0;
        if (exists && carried.isCurrent(oid, object.text(1))) {
            continue;
        }
        if (exists && !carried.mayReplace(oid) && digestAt(source, oid) != digestAt(target, oid)) {
            findings.push_back(notices::contentsInTheWay("LARGE OBJECT " + oid));
            continue;
        }
        Carried::Record record{object.text(1)};
        note(oid, carried.carry(oid, record, [&] {
            copyContents(source, target, oid);
            record.version = copyAccess(source, target, oid, findings) ? record.version : "";
        }));
    }
    for (const std::string& oid : held) {
        if (carried.mayReplace(oid)) {
            note(oid, carried.remove(oid, [&] { target.cached("SELECT lo_unlink($1)", {oid}); }));
        }
    }
}

} // namespace redoweave::postgres
