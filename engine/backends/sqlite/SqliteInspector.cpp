#include "engine/backends/sqlite/SqliteInspector.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/SqliteProbe.h"
#include "engine/backends/sqlite/target/CreatedObjects.h"
#include "engine/backends/sqlite/target/WorkingSchema.h"
#include "engine/base/Error.h"
#include "engine/base/Extensions.h"
#include "engine/base/SqlQueries.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Servers.h"
#include "engine/base/notices/Storage.h"
#include "engine/platform/FileAccess.h"
#include "engine/platform/FileStatus.h"
#include "engine/rules/SchemaTransform.h"
#include "engine/spi/ValueSpelling.h"
#include "engine/topology/ElementRules.h"
#include "engine/topology/RuledElements.h"
#include "engine/topology/file/Toml.h"

#include <algorithm>

#include <fmt/format.h>

namespace redoweave::sqlite {
namespace {

namespace fs = std::filesystem;

void requireAccess(const fs::path& path, Access access) {
    if (!mayAccess(path, access)) {
        throw Error(access == Access::Read ? notices::cannotRead(path) : notices::cannotWrite(path));
    }
}

/// In double quotes, TOML has already turned the \n of "data\new.db" into a control character.
bool looksLikeWindows(const std::string& typed) {
    return std::ranges::any_of(typed, [](char c) { return c == '\\' || static_cast<unsigned char>(c) < ' '; });
}

/// Throws the Error that stands in the way of a database which does not exist.
void requireCreatable(const NodeSpec& node, const fs::path& file, bool isTarget) {
    std::error_code ignored;
    if (looksLikeWindows(node.address.text)) {
        throw Error(notices::windowsPath(tomlString(node.address.text)));
    }
    if (!isTarget) {
        throw Error(notices::databaseMissing(file));
    }
    if (node.address.text.ends_with('/')) {
        throw Error(notices::databaseIsFolder(file));
    }
    if (!fs::is_directory(file.parent_path(), ignored)) {
        throw Error(notices::folderMissing(file.parent_path(), file.filename()));
    }
    requireAccess(file.parent_path(), Access::CreateIn);
}

/// Looks at a node's database, and throws the Error that makes it unfit for the node's role.
DatabaseSummary summaryFor(const Topology& topology, const NodeSpec& node, const fs::path& file) {
    const bool isTarget = std::ranges::count(topology.applies, node.name, &ApplySpec::node) > 0;
    std::error_code failure;
    const fs::file_status status = fs::status(file, failure);
    if (status.type() == fs::file_type::not_found || node.address.text.find('\0') != std::string::npos) {
        requireCreatable(node, file, isTarget);
        return {.wal = true};
    }
    if (failure) {
        const bool denied = failure == std::errc::permission_denied;
        throw Error(denied ? notices::cannotRead(file) : notices::fileFailed(file, failure.message()));
    }
    if (!fs::is_regular_file(status)) {
        throw Error(fs::is_directory(status) ? notices::databaseIsFolder(file) : notices::notADatabase(file));
    }
    requireAccess(file, Access::Read);
    DatabaseSummary summary = probe(file);
    if (isTarget && !mayAccess(file, Access::Write)) {
        throw Error(notices::targetReadOnly(file));
    }
    // An apply puts an empty file in WAL mode, as it does one that it creates.
    summary.wal = summary.wal || (isTarget && fs::file_size(file, failure) == 0);
    const auto switches = [&](const CaptureSpec& capture) { return capture.node == node.name && capture.switchToWal; };
    const bool switched = std::ranges::any_of(topology.captures, switches);
    if (!summary.wal && switched) {
        requireAccess(file, Access::Write);
    }
    // A connection creates the files beside the database, unless another has.
    if ((isTarget || switched) && !fs::exists(file.string() + "-shm", failure)) {
        requireAccess(file.parent_path(), Access::CreateIn);
    }
    return summary;
}

bool testsTags(const Topology& topology) {
    bool found = false;
    forEachRuledElement(topology, [&](const std::string& name, const RuleSets& sets) {
        const ElementRules rules = rulesOf(topology, name, sets);
        found = found || std::ranges::any_of(concatenated(rules.include.value_or(std::vector<Rule>()), rules.exclude),
                                             [](const Rule& rule) { return rule.tag.has_value(); });
    });
    return found;
}

Notice findingOf(const Notice& failure, const fs::path& file) {
    // A read-only open cannot roll back a dead writer's journal, and SQLite then calls the file read-only.
    const bool passing = notices::databaseLocked.matches(failure) || notices::databaseReadOnly.matches(failure);
    return passing ? notices::databaseNotChecked(file) : failure;
}

/// Feeds a table's rows to `sink` as inserts. Returns false if it gave up.
bool scanTable(sql::Database& database, const TableShape& table, ChangeSink& sink,
               const std::function<bool()>& giveUp) {
    sql::Statement rows =
        database.prepare("SELECT " + sql::quotedList(table.columns()) + " FROM " + sql::quoted(table.name()));
    RowChange change{.table = &table, .after = Row(table.columns().size())};
    while (sql::nextRow(rows, change.after)) {
        if (giveUp()) {
            return false;
        }
        sink.add(change);
    }
    return true;
}

} // namespace

DatabaseSummary SqliteInspector::probe(const std::string& location) const {
    return sqlite::probe(location);
}

std::optional<ExaminedDatabase> SqliteInspector::examine(const Topology& topology, const NodeSpec& node,
                                                         const std::string& location, Problems& found) const {
    try {
        ExaminedDatabase database{summaryFor(topology, node, location)};
        for (const CaptureSpec& capture : topology.captures) {
            const bool eachCommit = (database.summary.wal || capture.switchToWal) && !capture.lockFree;
            if (capture.node == node.name && !eachCommit && testsTags(topology)) {
                found.push_back(problemAt(capture.name, capture.lockFree ? "lock_free" : "switch_to_wal",
                                          notices::tagsMayMerge(topology.databaseOf(node))));
            }
        }
        return database;
    } catch (const Error& error) {
        found.push_back(problemAt(node.name, node.address.kind, findingOf(error.notice(), location)));
        return std::nullopt;
    }
}

void SqliteInspector::checkTables(const std::string& /*location*/, const ApplySpec& apply,
                                  const std::vector<SchemaObject>& /*tables*/, Problems& found) const {
    for (const auto& [table, types] : apply.columnTypes) {
        for (const auto& [column, type] : types) {
            if (!isColumnType(SpeltType(type).type)) {
                appendOnce(found, problemAt(apply.name, "column_types", notices::typeUnknown(table, column, type)));
            }
        }
    }
}

bool SqliteInspector::scan(const std::string& location, const std::function<bool(const SchemaObject&)>& isWanted,
                           ChangeSink& sink, const std::function<bool()>& giveUp) const {
    const DatabaseSummary summary = probe(location);
    std::optional<sql::Database> database;
    std::int64_t changed = 0;
    return std::ranges::all_of(summary.tables, [&](const TableSummary& table) {
        if (!isWanted(table.object)) {
            return true;
        }
        // A connection that takes no lock would keep the pages that it has read.
        if (const std::int64_t now = statusOf(location).changed;
            std::exchange(changed, now) != now && (!database || !summary.wal)) {
            sql::loadExtensions(database.emplace(location, sql::Open::Scan));
        }
        try {
            return scanTable(database.value(), table.shape, sink, giveUp);
        } catch (const Error& error) {
            return notices::databaseDamaged.matches(error.notice()) && statusOf(location).changed != changed
                       ? false
                       : throw error;
        }
    });
}

void SqliteInspector::lookUpRows(const std::string& location, const RowLookUp& lookUp) const {
    const std::vector<std::string>& columns = lookUp.table.columns();
    std::vector<std::string> terms;
    std::vector<Value> parameters;
    for (const auto& [column, typed] : lookUp.values) {
        const std::string name = sql::quoted(columns[column]);
        const std::vector<Value> meanings = typed.meanings();
        terms.push_back(fmt::format("({} IN ({}){})", name, fmt::join(std::string(meanings.size(), '?'), ","),
                                    meanings.back() == Value() ? " OR " + name + " IS NULL" : ""));
        parameters.insert(parameters.end(), meanings.begin(), meanings.end());
    }
    sql::Database database(location, sql::Open::Scan);
    sql::loadExtensions(database);
    if (!hasTable(database, lookUp.table.name())) {
        requireLoaded(database, lookUp.table.name());
    }
    sql::Statement rows =
        database.prepare(fmt::format("SELECT {} FROM {} WHERE {} LIMIT {}", sql::quotedList(columns),
                                     sql::quoted(lookUp.table.name()), sql::allOf(terms), RowLookUp::mostRows));
    for (int index = 0; const Value& parameter : parameters) {
        rows.bind(++index, parameter);
    }
    for (Row row(columns.size()); sql::nextRow(rows, row);) {
        lookUp.visit(row);
    }
}

} // namespace redoweave::sqlite
