#include "engine/backends/postgres/target/RebuildApplier.h"

#include "engine/backends/postgres/Widening.h"
#include "engine/backends/postgres/target/SqliteDefinitions.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Migrations.h"
#include "engine/model/Renaming.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

using Names = std::vector<std::string>;

bool isAmong(const Names& columns, const std::vector<Names>& lists) {
    return std::ranges::any_of(lists, [&](const Names& list) { return std::ranges::is_permutation(list, columns); });
}

/// Runs `work`, and passes over the server's refusal of it.
void attempt(Connection& connection, const std::function<void()>& work) {
    try {
        connection.atomically(work);
    } catch (const Error& error) {
        if (stateOf(error).empty() || error.notice().nature() == Nature::Transient) {
            throw;
        }
    }
}

} // namespace

/// In a table that the application's own migrations made, the mirror is the type that both databases spell alike.
std::string RebuildApplier::mirrorOf(const Column& column) {
    if (m_owners.created) {
        return typeForDeclared(column.type);
    }
    const std::vector<std::string_view> tokens = sql::tokensOf(column.type);
    if (tokens.size() == 4 && sql::sameName(tokens[0], "varchar") &&
        tokens[2].find_first_not_of("0123456789") == std::string_view::npos) {
        return fmt::format("character varying({})", tokens[2]);
    }
    static const std::map<std::string, std::string> types{{"text", "text"},
                                                          {"varchar", "character varying"},
                                                          {"smallint", "smallint"},
                                                          {"int", "integer"},
                                                          {"integer", "integer"},
                                                          {"bigint", "bigint"},
                                                          {"real", "double precision"}};
    const bool plain = tokens.size() == 1 || (tokens.size() > 1 && sql::sameName(tokens[1], "unsigned"));
    return plain ? entryOrDefault(types, sql::folded(tokens[0])) : std::string();
}

/// Widens a column for the rebuild. Returns the type that it is to get once its values have changed, if any.
std::string RebuildApplier::followType(const Column& before, const Column& after) {
    const std::string held = m_table.heldTypeOf(after.name);
    const std::string wanted = mirrorOf(after);
    if (before.type == after.type || wanted.empty() || held == wanted || held != mirrorOf(before) ||
        chosenTypeOf(m_context.apply, m_change.after->name, after.name)) {
        return {};
    }
    const bool converts = sql::affinityOf(before.type, false) != sql::affinityOf(after.type, false);
    const bool wider = widens(held, wanted);
    const bool numbers = widens(held, "numeric") && wanted == "double precision";
    if (wider || converts) {
        const std::string meanwhile = wider ? wanted : numbers ? "numeric" : "text";
        attempt(m_context.connection, [&] { m_table.retype(after.name, meanwhile); });
    }
    return !wider && converts && m_alone ? wanted : std::string();
}

std::vector<Names> RebuildApplier::oldUniques() const {
    std::vector<Names> uniques = uniquesOf(*m_change.before);
    for (Names& columns : uniques) {
        followAlteration(m_change, columns);
    }
    return uniques;
}

QueryResult RebuildApplier::constraintsOn(const Names& columns) {
    const Names literals = mapEach(columns, [](const std::string& name) { return literal(clipped(name)); });
    return m_context.connection.run(fmt::format(R"(
        SELECT conname FROM pg_constraint c WHERE conrelid = $1::regclass AND contype = 'u' AND cardinality(conkey) = {}
            AND conkey <@ ARRAY(SELECT attnum FROM pg_attribute WHERE attrelid = c.conrelid AND attname IN ({})))",
                                                columns.size(), fmt::join(literals, ", ")),
                                    {m_table.table()});
}

std::map<std::string, std::string> RebuildApplier::loosen() {
    const std::vector<Names> uniques = uniquesOf(*m_change.after);
    for (const Names& columns : oldUniques()) {
        for (const ResultRow& constraint : isAmong(columns, uniques) ? QueryResult() : constraintsOn(columns)) {
            m_table.tryAlter("DROP CONSTRAINT " + sql::quoted(constraint.view(0)));
        }
    }
    std::map<std::string, std::string> types;
    for (std::size_t i = 0; i < m_change.columnSources.size(); ++i) {
        const Column& after = m_change.after->columns[i];
        if (!m_change.columnSources[i] || !m_table.hasColumn(after.name)) {
            continue;
        }
        const Column& before = m_change.before->columns[*m_change.columnSources[i]];
        const bool leavesKey = changesKey(m_change) && sql::isAmong(before.name, m_change.before->key);
        if ((before.notNull || leavesKey) && !after.notNull) {
            m_table.tryAlter("ALTER " + sql::quoted(after.name) + " DROP NOT NULL");
        }
        if (std::string type = followType(before, after); !type.empty()) {
            types[after.name] = std::move(type);
        }
        if (m_owners.created && before.defaultSql != after.defaultSql) {
            m_table.tryAlter("ALTER " + sql::quoted(after.name) + " DROP DEFAULT");
        }
    }
    return types;
}

void RebuildApplier::tighten(const std::map<std::string, std::string>& types) {
    const SchemaObject& table = *m_change.after;
    for (const auto& [column, type] : types) {
        attempt(m_context.connection, [&, name = sql::quoted(column), type = type, column = column] {
            // A cast cuts or rounds what does not fit.
            const std::string lossy = type == "double precision"
                                          ? "{0}::text::float8::text::numeric <> {0}::text::numeric"
                                      : type == "boolean" ? "{0} NOT IN ('0', '1')"
                                                          : "{0}::{1}::text <> {0}::text";
            const std::string lost = fmt::format(fmt::runtime(lossy), name, type);
            if (m_context.connection.run("SELECT FROM " + m_table.table() + " WHERE " + lost + " LIMIT 1").empty()) {
                m_table.retype(column, type);
            }
        });
    }
    const auto add = [&](const std::string& action, const std::string& shown) {
        if (m_alone && !m_table.tryAlter(action)) {
            m_context.remarks.push_back(notices::constraintLeftOut(table.name, shown));
        }
    };
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const Column& after = table.columns[i];
        const Column* before =
            m_change.columnSources[i] ? &m_change.before->columns[*m_change.columnSources[i]] : nullptr;
        if (!m_table.hasColumn(after.name)) {
            continue;
        }
        if (after.notNull && (before == nullptr || !before->notNull)) {
            add("ALTER " + sql::quoted(after.name) + " SET NOT NULL", after.name + " NOT NULL");
        }
        if (m_owners.created && before != nullptr &&
            (before->defaultSql != after.defaultSql || before->type != after.type)) {
            m_table.setDefault(after);
        }
    }
    const std::vector<Names> old = oldUniques();
    for (const Names& columns : uniquesOf(*m_change.after)) {
        if (const std::string clause = "UNIQUE (" + quotedList(columns) + ")";
            !isAmong(columns, old) && constraintsOn(columns).empty()) {
            add("ADD " + clause, clause);
        }
    }
    if (m_alone && (changesKey(m_change) || m_change.before->key.empty())) {
        attempt(m_context.connection, [&] { m_table.addKeyIfNone(); });
    }
}

} // namespace redoweave::postgres
