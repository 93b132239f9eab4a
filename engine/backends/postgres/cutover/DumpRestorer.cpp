#include "engine/backends/postgres/cutover/DumpRestorer.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/ReplicaIdentity.h"
#include "engine/backends/postgres/cutover/DatabaseProperties.h"
#include "engine/backends/postgres/target/Bookkeeping.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Moves.h"

#include <fmt/format.h>

#include <regex>
#include <sstream>

namespace redoweave::postgres {
namespace {

using Texts = std::vector<std::string>;

/// A later round runs what has failed for want of something that the round before has made.
constexpr int mostRounds = 5;
constexpr std::string_view notValid = " NOT VALID";

const Texts replaceableTypes{"FUNCTION", "PROCEDURE", "VIEW"};
/// Dropping one of these loses no data.
const Texts droppableTypes{
    "FUNCTION", "PROCEDURE", "VIEW",       "MATERIALIZED VIEW", "AGGREGATE",        "TRIGGER",    "RULE",
    "POLICY",   "INDEX",     "CONSTRAINT", "FK CONSTRAINT",     "CHECK CONSTRAINT", "STATISTICS", "EVENT TRIGGER"};

std::string versionOf(const DumpEntry& entry) {
    return std::to_string(hashOf(entry.statements.front()));
}

/// Whether an entry's first statement makes an object, and so cannot be run where that exists.
bool isDefinition(const DumpEntry& entry) {
    return entry.type != "ACL" && entry.type != "DEFAULT ACL" && !entry.statements.front().starts_with("ALTER SCHEMA");
}

bool setsOwner(const std::string& statement) {
    return statement.starts_with("ALTER ") && statement.find(" OWNER TO ") != std::string::npos;
}

/// Whether a statement would make something act on an apply's rows, or hide rows from it.
bool disturbsApply(const std::string& statement) {
    return statement.starts_with("ALTER TABLE ") &&
           std::ranges::any_of(std::array{" ENABLE ALWAYS ", " ENABLE REPLICA ", " FORCE ROW LEVEL SECURITY"},
                               [&](const char* words) { return statement.find(words) != std::string::npos; });
}

/// A capture's FULL replica identities are no part of the application's schema.
void removeOurIdentities(std::vector<DumpEntry>& entries, Connection& connection) {
    const std::vector<Oid> ours = mapEach(ourFullIdentities(connection), &FullIdentity::oid);
    for (DumpEntry& entry : entries) {
        if (entry.type == "TABLE" && contains(ours, entry.oid)) {
            std::erase_if(entry.statements,
                          [](const std::string& each) { return each.ends_with(" REPLICA IDENTITY FULL"); });
        }
    }
}

ColumnsByTable retypedColumns(Connection& source, const ApplySpec& apply) {
    ColumnsByTable retyped;
    for (const ResultRow& column : source.run(R"(
        SELECT attrelid, nullif(nspname, 'public'), relname, attname FROM pg_attribute
        JOIN pg_class c ON c.oid = coalesce(pg_partition_root(attrelid), attrelid)
        JOIN pg_namespace n ON n.oid = relnamespace WHERE attrelid >= 16384 AND attnum > 0 AND relkind IN ('r', 'p'))")) {
        if (chosenTypeOf(apply, qualifiedName(column.text(1), column.text(2)), column.text(3))) {
            retyped[column.oid(0)].insert(column.text(3));
        }
    }
    return retyped;
}

/// The lines of a CREATE TABLE, with only the name of each column in `retyped`. Only from version 18 on has NOT NULL a
/// name, and a partition's columns have no order that an application could see.
Texts linesOf(const std::string& definition, const std::set<std::string>& retyped, bool namesNotNull, bool ordered) {
    static const std::regex nameOfNotNull(R"( CONSTRAINT (\w+|"[^"]*")(?= NOT NULL))");
    Texts lines;
    std::istringstream text(definition);
    for (std::string line; std::getline(text, line);) {
        line.erase(line.find_last_not_of(',') + 1);
        if (const auto tokens = sql::tokensOf(line);
            !tokens.empty() && retyped.contains(sql::unquoted(tokens.front()))) {
            line = std::string(tokens.front());
        }
        lines.push_back(namesNotNull ? line : std::regex_replace(line, nameOfNotNull, ""));
    }
    if (!ordered) {
        std::ranges::sort(lines);
    }
    return lines;
}

} // namespace

DumpRestorer::DumpRestorer(ServerOrigin& origin, const ApplySpec& apply, Connection& target, std::string targetAddress,
                           Interrupt interrupt)
    : m_origin(origin), m_target(target), m_targetAddress(std::move(targetAddress)), m_interrupt(std::move(interrupt)),
      m_carried(target, origin.spec.node, "dump"), m_role(target.run("SELECT current_user").first().text(0)),
      m_program(findDumpProgram(origin.connection, target)), m_retyped(retypedColumns(origin.connection, apply)) {
    SchemaDump wanted(m_program, origin.spec.location, origin.leftOut);
    SchemaDump held(m_program, m_targetAddress, {});
    m_wanted = wanted.finish(m_interrupt);
    m_held = held.finish(m_interrupt);
    removeOurIdentities(m_wanted, origin.connection);
    removeOurIdentities(m_held, m_target);
    for (const DumpEntry& entry : m_wanted) {
        m_wantedKeys.insert(entry.key);
    }
    m_target.script("SET check_function_bodies = off");
}

bool DumpRestorer::waits(const DumpEntry& entry) const {
    const bool remark = entry.type == "COMMENT" || entry.type == "SECURITY LABEL";
    const std::string& type = remark ? entry.name : entry.type;
    // The rows that such a constraint excuses could not be copied past it.
    const bool excuses = entry.type != "FK CONSTRAINT" && entry.statements.front().ends_with(notValid);
    if (excuses || type.starts_with("EVENT TRIGGER") || type.starts_with("PUBLICATION") || type == "DEFAULT ACL") {
        return m_stage != MoveStage::Final;
    }
    return m_stage == MoveStage::Empty &&
           (type == "FK CONSTRAINT" || entry.statements.front().starts_with("CREATE INDEX"));
}

void DumpRestorer::note(const DumpEntry& entry, const std::optional<Error>& refusal) {
    if (!refusal) {
        m_changed = true;
        return;
    }
    // Before version 15 the first superuser owns `public` by default, which is nothing that an application needs.
    if (entry.label() == "SCHEMA public" && stateOf(*refusal) == "42501" && m_origin.connection.version() < 150000) {
        return;
    }
    const std::string& reason = reasonOf(*refusal);
    const std::size_t first = reason.find('"') + 1;
    const std::string name = reason.substr(first, reason.rfind('"') - first);
    const bool lacksRole = stateOf(*refusal) == "42704" &&
                           !m_origin.connection.cached("SELECT FROM pg_roles WHERE rolname = $1", {name}).empty() &&
                           m_target.cached("SELECT FROM pg_roles WHERE rolname = $1", {name}).empty();
    appendOnce(m_findings, lacksRole ? notices::roleMissing(name) : notices::objectRefused(entry.label(), reason));
}

void DumpRestorer::run(const DumpEntry& entry, const std::string& statement) {
    if (m_stage != MoveStage::Final && disturbsApply(statement)) {
        return;
    }
    const std::optional<Error> refusal = betweenApplies(m_target, [&] { m_target.run(statement); });
    note(entry, refusal);
    if (!refusal) {
        m_done.insert(statement);
    }
}

/// A foreign key that some rows break is added for new rows only. The check of the foreign keys then names those rows.
void DumpRestorer::define(const DumpEntry& entry) {
    const std::string& statement = entry.statements.front();
    try {
        m_target.attempt(statement, {}, false);
    } catch (const Error& error) {
        if (stateOf(error) != "23503" || !m_target.tryRun(statement + std::string(notValid))) {
            throw;
        }
    }
}

void DumpRestorer::create(const DumpEntry& entry) {
    const std::optional<Error> refusal = m_carried.carry(entry.key, {versionOf(entry)}, [&] { define(entry); });
    note(entry, refusal);
    if (!refusal) {
        m_done.insert(entry.statements.front());
    }
    for (std::size_t i = 1; i < entry.statements.size() && (!refusal || !isDefinition(entry)); ++i) {
        run(entry, entry.statements[i]);
    }
}

void DumpRestorer::drop(const DumpEntry& held) {
    m_target.run(m_target
                     .run(R"(
        SELECT CASE WHEN type = 'table constraint'
            THEN (SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) FROM pg_constraint WHERE oid = $2)
            ELSE format('DROP %s %s', replace(type, ' object', ''), identity) END FROM pg_identify_object($1, $2, 0))",
                          {std::to_string(held.catalog), std::to_string(held.oid)})
                     .first()
                     .text(0));
}

void DumpRestorer::replace(const DumpEntry& entry, const DumpEntry& held) {
    note(entry, m_carried.carry(entry.key, {versionOf(entry)}, [&] {
        const std::string& statement = entry.statements.front();
        if (contains(replaceableTypes, entry.type) &&
            m_target.tryRun("CREATE OR REPLACE" + statement.substr(statement.find(' ')))) {
            return;
        }
        if (contains(droppableTypes, entry.type) && !statement.starts_with("CREATE OR REPLACE")) {
            drop(held);
        }
        define(entry);
    }));
}

/// Versions print a view's query differently, so the target is given the origin's text to print.
bool DumpRestorer::isSameView(const DumpEntry& entry, const DumpEntry& held) {
    const char* query = entry.type == "RULE"
                            ? "SELECT pg_get_viewdef(ev_class) FROM pg_rewrite WHERE oid = $1 AND ev_type = '1'"
                            : "SELECT pg_get_viewdef($1::oid), reloptions FROM pg_class WHERE oid = $1::oid";
    const QueryResult theirs = m_origin.connection.run(query, {std::to_string(entry.oid)});
    const QueryResult ours = m_target.run(query, {std::to_string(held.oid)});
    if (theirs.empty() || ours.empty() || (entry.type != "RULE" && theirs.first().view(1) != ours.first().view(1))) {
        return false;
    }
    const auto printed = [&](const std::string& text) {
        m_target.script("BEGIN");
        const bool made = m_target.tryRun("CREATE TEMP VIEW _redoweave_trial AS " + text);
        std::string result =
            made ? m_target.run("SELECT pg_get_viewdef('pg_temp._redoweave_trial'::regclass)").first().text(0) : text;
        m_target.script("ROLLBACK");
        return result;
    };
    return printed(theirs.first().text(0)) == printed(ours.first().text(0));
}

bool DumpRestorer::isDefinedAlike(const DumpEntry& entry, const DumpEntry& held) {
    const std::string& theirs = entry.statements.front();
    const std::string& ours = held.statements.front();
    if (theirs == ours || (entry.type == "FK CONSTRAINT" && theirs + std::string(notValid) == ours)) {
        return true;
    }
    if (entry.type == "TABLE") {
        const bool namesNotNull = std::min(m_target.version(), m_origin.connection.version()) >= 180000;
        const bool ordered = !m_wantedKeys.contains("TABLE ATTACH" + entry.key.substr(entry.type.size()));
        const auto lines = [&](const std::string& definition) {
            return linesOf(definition, entryOrDefault(m_retyped, entry.oid), namesNotNull && ordered, ordered);
        };
        return lines(theirs) == lines(ours);
    }
    if (entry.type.ends_with("VIEW") || entry.type == "RULE") {
        return isSameView(entry, held) || (m_done.contains(theirs) && entry.type == "RULE");
    }
    // What the server has made of this very statement is right, however it prints it.
    return entry.type != "COMMENT" && m_carried.isCurrent(entry.key, versionOf(entry)) &&
           (m_done.contains(theirs) || m_target.version() / 10000 != m_origin.connection.version() / 10000 ||
            entry.type.ends_with("CONSTRAINT") || entry.type == "INDEX" || entry.type == "POLICY" ||
            entry.type == "TRIGGER");
}

void DumpRestorer::complete(const DumpEntry& entry, const DumpEntry& held) {
    const bool mayReplace = m_carried.mayReplace(entry.key);
    if (isDefinition(entry) && !isDefinedAlike(entry, held)) {
        const bool changedAtOrigin = mayReplace && !m_carried.isCurrent(entry.key, versionOf(entry));
        if (changedAtOrigin &&
            (contains(droppableTypes, entry.type) || entry.type == "COMMENT" || entry.type == "DEFAULT")) {
            replace(entry, held);
            return;
        }
        m_findings.push_back(notices::objectDiffers(entry.label()));
    }
    for (std::size_t i = isDefinition(entry) ? 1 : 0; i < entry.statements.size(); ++i) {
        const std::string& statement = entry.statements[i];
        if (contains(held.statements, statement) || m_done.contains(statement)) {
            continue;
        }
        if (setsOwner(statement) && held.owner != m_role && !mayReplace) {
            appendOnce(m_findings, notices::objectDiffers(entry.label()));
        } else {
            run(entry, statement);
        }
    }
    // The origin may have taken back a privilege, or enabled a trigger again. Versions differ in those on `public`.
    const bool isComparable =
        isDefinition(entry) || (mayReplace && entry.owner == held.owner && entry.name != "SCHEMA public");
    for (std::size_t i = isDefinition(entry) ? 1 : 0; isComparable && i < held.statements.size(); ++i) {
        if (const std::string& statement = held.statements[i];
            !contains(entry.statements, statement) && !setsOwner(statement) && !statement.starts_with("REVOKE")) {
            m_findings.push_back(notices::targetHasMore(entry.label(), statement));
        }
    }
}

void DumpRestorer::removeIfLeftOver(const DumpEntry& held) {
    const bool droppable = contains(droppableTypes, held.type);
    if (m_wantedKeys.contains(held.key)) {
        return;
    }
    const TableOwners owners =
        held.type == "TABLE" ? Bookkeeping(m_target).ownersOf(quotedName(held.schema, held.name)) : TableOwners();
    const bool carried = owners.sources.empty() && (owners.created || m_carried.records().contains(held.key));
    if (!carried && !droppable && held.type != "ACL" && held.type != "ROW SECURITY") {
        return;
    }
    if (carried && droppable && !m_carried.remove(held.key, [&] { drop(held); })) {
        m_changed = true;
    } else if (carried || (m_carried.isFollower() && m_origin.leftOut.empty() && held.name != "SCHEMA public")) {
        m_findings.push_back(notices::objectLeftOver(held.label()));
    }
}

/// A partition goes with its table, and a sequence or a domain with a table that uses it.
bool DumpRestorer::wasCreatedByApply(const DumpEntry& held) {
    const QueryResult tables = m_target.cached(R"(
        SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace, LATERAL (
            SELECT $1::oid UNION SELECT refobjid FROM pg_depend WHERE objid = $1::oid AND classid = 'pg_class'::regclass AND deptype IN ('a', 'i')
            UNION SELECT adrelid FROM pg_depend JOIN pg_attrdef d ON d.oid = objid AND classid = 'pg_attrdef'::regclass WHERE refobjid = $1::oid
            UNION SELECT attrelid FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE $1::oid IN (t.oid, typelem, typbasetype)) used(oid)
        WHERE c.oid = coalesce(pg_partition_root(used.oid), used.oid))",
                                               {std::to_string(held.oid)});
    return std::ranges::any_of(tables, [&](const ResultRow& table) {
        return Bookkeeping(m_target).ownersOf(quotedName(table.text(0), table.text(1))).created;
    });
}

void DumpRestorer::restoreOnce(const std::vector<DumpEntry>& held) {
    std::map<std::string, const DumpEntry*> heldByKey;
    for (auto entry = held.rbegin(); entry != held.rend(); ++entry) {
        heldByKey[entry->key] = &*entry;
        removeIfLeftOver(*entry);
    }
    const TableDetails details(m_origin.connection, m_target, m_retyped);
    for (const DumpEntry& entry : m_wanted) {
        const DumpEntry* own = entryOrDefault(heldByKey, entry.key);
        if (waits(entry)) {
            continue;
        }
        if (own == nullptr && !m_done.contains(entry.statements.front())) {
            create(entry);
        } else if (own != nullptr) {
            const Texts alterations = entry.type == "TABLE" || entry.type == "SEQUENCE" || entry.type == "DOMAIN"
                                          ? details.alterationsOf(entry.oid)
                                          : Texts();
            const bool ours = !alterations.empty() && (m_carried.mayReplace(entry.key) || wasCreatedByApply(*own));
            for (const std::string& statement : ours ? alterations : Texts()) {
                // One that fails shows as a difference.
                if (!m_done.contains(statement) && !betweenApplies(m_target, [&] { m_target.run(statement); })) {
                    m_done.insert(statement);
                    m_changed = true;
                }
            }
            complete(entry, *own);
        } else { // It is what the target has by default, or some of its statements are yet to succeed.
            complete(entry, {.owner = m_role, .statements = {entry.statements.front()}});
        }
    }
}

Findings DumpRestorer::restore(MoveStage stage) {
    m_stage = stage;
    for (int round = 1; round <= mostRounds; ++round) {
        if (std::exchange(m_changed, false)) {
            m_held = SchemaDump(m_program, m_targetAddress, {}).finish(m_interrupt);
            removeOurIdentities(m_held, m_target);
        }
        m_findings = m_origin.findings;
        restoreOnce(m_held);
        if (!m_changed) {
            break;
        }
    }
    if (stage != MoveStage::Empty) {
        carryDatabaseProperties(m_origin, m_target, stage, m_findings);
    }
    const char* subscriptions =
        "SELECT subname FROM pg_subscription JOIN pg_database d ON d.oid = subdbid AND datname = current_database()";
    const Texts held = mapEach(m_target.run(subscriptions).rows, [](const ResultRow& row) { return row.text(0); });
    for (const ResultRow& row : m_origin.connection.run(subscriptions)) {
        if (!contains(held, row.view(0))) {
            m_findings.push_back(notices::objectNotCarried("SUBSCRIPTION " + row.text(0)));
        }
    }
    return m_findings;
}

} // namespace redoweave::postgres
