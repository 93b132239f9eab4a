#include "engine/backends/postgres/cutover/DatabaseProperties.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/cutover/Carried.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Moves.h"

#include <fmt/core.h>

namespace redoweave::postgres {
namespace {

using Texts = std::vector<std::string>;

std::string propertyOf(Connection& connection, const std::string& expression) {
    return connection.run("SELECT " + expression + " FROM pg_database d WHERE datname = current_database()")
        .first()
        .text(0);
}

bool hasRole(Connection& target, const std::string& role, Findings& findings) {
    const bool exists = role.empty() || !target.cached("SELECT FROM pg_roles WHERE rolname = $1", {role}).empty();
    if (!exists) {
        appendOnce(findings, notices::roleMissing(role));
    }
    return exists;
}

void noteRefusal(const std::string& label, const std::optional<Error>& refusal, Findings& findings) {
    if (refusal) {
        findings.push_back(notices::objectRefused(label, reasonOf(*refusal)));
    }
}

/// An application may rely on its database's search path or time zone. Whoever stops its writes may make it read-only.
void carrySettings(ServerOrigin& origin, Connection& target, Findings& findings) {
    const char* query = R"(
        SELECT CASE WHEN setrole = 0 THEN 'DATABASE' ELSE 'ROLE ' || setrole::regrole || ' IN DATABASE' END,
            split_part(setting, '=', 1), substr(setting, strpos(setting, '=') + 1), pg_get_userbyid(nullif(setrole, 0))
        FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase AND datname = current_database(),
            unnest(setconfig) setting
        WHERE split_part(setting, '=', 1) NOT IN ('default_transaction_read_only', 'session_replication_role'))";
    const auto keyOf = [](const ResultRow& row) { return row.text(1) + " " + row.text(0); };
    const Texts held = mapEach(target.run(query).rows, keyOf);
    const std::string database = propertyOf(target, "quote_ident(datname)");
    Carried carried(target, origin.spec.node, "setting");
    std::map<std::string, Carried::Record> gone = carried.records();
    for (const ResultRow& row : origin.connection.run(query)) {
        const std::string key = keyOf(row);
        gone.erase(key);
        if ((contains(held, key) && (!carried.mayReplace(key) || carried.isCurrent(key, row.text(2)))) ||
            !hasRole(target, row.text(3), findings)) {
            continue;
        }
        // These two are lists, whose stored text has its quotes already.
        const bool list = row.view(1) == "search_path" || row.view(1) == "temp_tablespaces";
        const std::string value = list && row.view(2) != "\"\"" ? row.text(2) : literal(list ? "" : row.view(2));
        const std::string alter = fmt::format("ALTER {} {} ", row.view(0), database);
        const std::string name = sql::quoted(row.view(1));
        const auto set = [&] { target.run(fmt::format("{}SET {} = {}", alter, name, value)); };
        noteRefusal("SETTING " + key, carried.carry(key, {row.text(2), fmt::format("{}RESET {}", alter, name)}, set),
                    findings);
    }
    for (const auto& setting : gone) {
        noteRefusal("SETTING " + setting.first,
                    carried.remove(setting.first, [&] { target.run(setting.second.detail); }), findings);
    }
}

/// The owner may create schemas, and from version 15 on owns `public`. A superuser needs neither.
void carryOwner(Connection& source, Connection& target, MoveStage stage, Findings& findings) {
    const std::string owner = propertyOf(source, "(SELECT rolname FROM pg_roles WHERE oid = datdba AND NOT rolsuper)");
    if (owner.empty() || owner == propertyOf(target, "pg_get_userbyid(datdba)") || !hasRole(target, owner, findings) ||
        stage != MoveStage::Final) {
        return;
    }
    const std::string statement =
        fmt::format("ALTER DATABASE {} OWNER TO {}", propertyOf(target, "quote_ident(datname)"), sql::quoted(owner));
    noteRefusal("DATABASE OWNER " + owner, betweenApplies(target, [&] { target.run(statement); }), findings);
}

/// Nothing is revoked, since that may be how the application has been stopped at the origin.
void carryGrants(Connection& source, Connection& target, Findings& findings) {
    const char* query = R"(
        SELECT privilege_type || ' ON DATABASE ', ' TO ' || coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'),
            pg_get_userbyid(nullif(grantee, 0))
        FROM pg_database, aclexplode(coalesce(datacl, acldefault('d', datdba)))
        WHERE datname = current_database() AND grantee <> datdba AND pg_get_userbyid(grantee) <> current_user)";
    const std::string database = propertyOf(target, "quote_ident(datname)");
    const auto grantOf = [&](const ResultRow& row) { return "GRANT " + row.text(0) + database + row.text(1); };
    const QueryResult wanted = source.run(query);
    const QueryResult held = target.run(query);
    for (const ResultRow& row : wanted) {
        if (!row.isNull(2) && !contains(mapEach(held.rows, grantOf), grantOf(row)) &&
            hasRole(target, row.text(2), findings)) {
            betweenApplies(target, [&] { target.run(grantOf(row)); }); // One that is refused may give only a warning.
            if (target
                    .run("SELECT WHERE has_database_privilege($1, current_database(), split_part($2, ' ', 1))",
                         {row.text(2), row.text(0)})
                    .empty()) {
                findings.push_back(notices::objectNotCarried(grantOf(row)));
            }
        }
    }
    for (const ResultRow& row : held) {
        if (row.isNull(2) && !contains(mapEach(wanted.rows, grantOf), grantOf(row))) {
            findings.push_back(notices::targetHasMore("DATABASE " + database, grantOf(row)));
        }
    }
}

} // namespace

void carryDatabaseProperties(ServerOrigin& origin, Connection& target, MoveStage stage, Findings& findings) {
    Connection& source = origin.connection;
    carrySettings(origin, target, findings);
    carryOwner(source, target, stage, findings);
    carryGrants(source, target, findings);
    checkEncoding(propertyOf(source, "pg_encoding_to_char(encoding)"), target, findings);
    // The column of a locale that is not the C library's has changed its name.
    const char* locale = "coalesce(to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale', datcollate)";
    if (const std::string theirs = propertyOf(source, locale), ours = propertyOf(target, locale); theirs != ours) {
        appendOnce(findings, notices::localeDiffers(theirs, ours));
    }
}

void checkEncoding(const std::string& origins, Connection& target, Findings& findings) {
    if (const std::string ours = propertyOf(target, "pg_encoding_to_char(encoding)");
        ours != origins && ours != "UTF8") {
        appendOnce(findings, notices::encodingDiffers(origins, ours));
    }
}

} // namespace redoweave::postgres
