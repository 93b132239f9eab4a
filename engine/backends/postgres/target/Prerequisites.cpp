#include "engine/backends/postgres/target/Prerequisites.h"

#include "engine/base/Sqlite.h"

#include <fmt/core.h>

#include <algorithm>

namespace redoweave::postgres {

bool isForMissingFunction(const Error& error) {
    return stateOf(error) == "42883" || stateOf(error) == "42704" || stateOf(error) == "3F000";
}

Connection& Prerequisites::side() {
    return m_side ? *m_side : m_side.emplace(m_address, m_interrupt);
}

void Prerequisites::ensureSchema(const std::string& schema) {
    if (!schema.empty() &&
        m_connection.cached("SELECT FROM pg_namespace WHERE nspname = $1", {clipped(schema)}).empty()) {
        side().run("CREATE SCHEMA IF NOT EXISTS " + sql::quoted(schema));
    }
}

void Prerequisites::addLabels(const Prerequisite& type) {
    const QueryResult own = side().cached(
        "SELECT enumlabel FROM pg_enum WHERE enumtypid = to_regtype($1) ORDER BY enumsortorder", {type.name});
    for (std::size_t i = 0; !own.empty() && i < type.labels.size(); ++i) {
        if (std::ranges::none_of(own, [&](const ResultRow& row) { return row.view(0) == type.labels[i]; })) {
            side().run(fmt::format("ALTER TYPE {} ADD VALUE IF NOT EXISTS {} {} {}", type.name, literal(type.labels[i]),
                                   i == 0 ? "BEFORE" : "AFTER",
                                   literal(i == 0 ? own.first().text(0) : type.labels[i - 1])));
        }
    }
}

/// The origin has checked the values, so a domain can do without a check or a default that needs a missing function.
void Prerequisites::create(const Prerequisite& type) {
    try {
        side().run(type.sql);
    } catch (const Error& error) {
        const std::size_t base = type.sql.find(type.name) + type.name.size();
        const std::size_t rest = std::min(type.sql.find(" DEFAULT ", base), type.sql.find(" CONSTRAINT ", base));
        if (!isForMissingFunction(error) || !type.sql.starts_with("CREATE DOMAIN")) {
            throw;
        }
        side().run(type.sql.substr(0, rest));
    }
}

void Prerequisites::ensure(const NativeColumn& column) {
    for (const Prerequisite& need : column.needs) {
        ensureSchema(need.schema);
        if (need.kind == Prerequisite::Kind::Sequence) {
            if (m_connection.run("SELECT to_regclass($1) IS NULL", {need.name}).first().flag(0)) {
                m_connection.run(need.sql);
            }
        } else if (side().cached("SELECT to_regtype($1)", {need.name}).first().isNull(0)) {
            create(need);
        } else {
            addLabels(need);
        }
    }
}

void Prerequisites::renameLabels(std::vector<LabelRename> renames) {
    const auto rename = [&](const LabelRename& label) {
        const std::string query = "SELECT coalesce(bool_or(enumlabel = $2) AND NOT bool_or(enumlabel = $3), false) "
                                  "FROM pg_enum WHERE enumtypid = to_regtype($1)";
        const bool possible = side().cached(query, {label.type, label.from, label.to}).first().flag(0);
        if (possible) {
            side().run(
                fmt::format("ALTER TYPE {} RENAME VALUE {} TO {}", label.type, literal(label.from), literal(label.to)));
        }
        return possible;
    };
    for (std::size_t renamed = 1; renamed > 0;) { // One may free the name that another needs.
        renamed = std::erase_if(renames, rename);
    }
}

void Prerequisites::ensureLabels(const NativeColumn& column) {
    for (const Prerequisite& need : column.needs) {
        if (!need.labels.empty()) {
            addLabels(need);
        }
    }
}

} // namespace redoweave::postgres
