#pragma once

#include "engine/base/SqlQueries.h"
#include "engine/spi/Target.h"

namespace redoweave::sqlite {

/// A rule's SQL handler, compiled for a target's present schema, and barred from writing our tables and the schema.
/// Make a new one after a schema change. Used by the apply's thread, in a write transaction.
class SqlHandler {
public:
    /// Throws Error.
    SqlHandler(sql::Database& database, const std::string& script);

    /// The tables that the handler writes to.
    [[nodiscard]] const std::set<std::string>& tables() const { return m_tables; }
    void run(const HandlerCall& call); ///< Runs all the statements, or none. Throws Error.

private:
    struct CompiledStatement {
        sql::Statement statement;
        std::vector<std::string> parameters;
    };

    int authorise(int action, const char* table);

    sql::Database& m_database;
    std::vector<CompiledStatement> m_steps;
    std::set<std::string> m_tables;
};

} // namespace redoweave::sqlite
