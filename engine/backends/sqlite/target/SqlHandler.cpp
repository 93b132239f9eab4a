#include "engine/backends/sqlite/target/SqlHandler.h"

#include "engine/backends/sqlite/target/WorkingSchema.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Messages.h"

#include <sqlite3.h>

namespace redoweave::sqlite {

SqlHandler::SqlHandler(sql::Database& database, const std::string& script) : m_database(database) {
    const auto guard = [](void* self, int action, const char* table, const char*, const char*, const char*) {
        return static_cast<SqlHandler*>(self)->authorise(action, table);
    };
    for (const std::string& text : sql::statementsOf(script)) {
        if (!isHandlerStatement(text)) {
            throw Error(notices::handlerForbidden(script));
        }
        // A virtual table's first use runs statements of its module's, which are not the handler's.
        database.prepare(text);
        sqlite3_set_authorizer(database.handle(), guard, this);
        try {
            sql::Statement statement = database.prepare(text);
            std::vector<std::string> parameters = statement.parameters();
            m_steps.push_back({std::move(statement), std::move(parameters)});
        } catch (const Error&) {
            sqlite3_set_authorizer(database.handle(), nullptr, nullptr);
            throw Error(notices::handlerForbidden(script));
        }
        sqlite3_set_authorizer(database.handle(), nullptr, nullptr);
    }
    for (const std::string& table : m_tables) {
        requireLoaded(database, table);
    }
}

int SqlHandler::authorise(int action, const char* table) {
    if (action == SQLITE_INSERT || action == SQLITE_UPDATE || action == SQLITE_DELETE) {
        m_tables.insert(table);
        return sql::fits(table, "_redoweave*") || sql::sameName(table, "sqlite_master") ? SQLITE_DENY : SQLITE_OK;
    }
    return SQLITE_OK;
}

void SqlHandler::run(const HandlerCall& call) {
    sql::runCached(m_database, "SAVEPOINT handler");
    try {
        for (CompiledStatement& step : m_steps) {
            for (std::size_t i = 0; i < step.parameters.size(); ++i) {
                const std::string& name = step.parameters[i];
                step.statement.bind(static_cast<int>(i + 1), name.starts_with(':')
                                                                 ? call.argument(name.substr(1))
                                                                 : throw Error(notices::handlerParameterUnknown(name)));
            }
            step.statement.run();
        }
    } catch (const Error&) {
        sqlite3_exec(m_database.handle(), "ROLLBACK TO handler; RELEASE handler", nullptr, nullptr, nullptr);
        throw;
    }
    sql::runCached(m_database, "RELEASE handler");
}

} // namespace redoweave::sqlite
