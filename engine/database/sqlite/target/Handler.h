#pragma once

#include "engine/database/Target.h"
#include "engine/support/Sqlite.h"

namespace redoweave::sqlite {

/// A rule's handler, compiled for a database's present schema.
class Handler {
public:
    /// Throws Error.
    Handler(sql::Database& database, const std::string& script);

    /// Those that it writes to.
    [[nodiscard]] const std::set<std::string>& tables() const { return m_tables; }
    /// All its statements or none. Throws Error.
    void run(const HandlerCall& call);

private:
    struct Step {
        sql::Statement statement;
        std::vector<std::string> parameters;
    };

    int authorise(int action, const char* table);

    sql::Database& m_database;
    std::vector<Step> m_steps;
    std::set<std::string> m_tables;
};

} // namespace redoweave::sqlite
