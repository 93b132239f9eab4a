#pragma once

#include "engine/database/sqlite/schema/Alteration.h"
#include "engine/database/sqlite/target/Fillers.h"
#include "engine/model/Stream.h"

#include <set>

namespace redoweave::sqlite {

/// Applies one origin's schema changes and counters. A change that is already made is no error, since another origin
/// may have made it. A table that another origin also fills is never dropped or emptied. Its column is renamed with the
/// first origin that does so, and dropped with the last.
class SchemaWriter {
public:
    /// `followers` are the other origins that apply this one's changes too.
    SchemaWriter(sql::Database& database, const std::string& origin, const std::set<std::string>& followers)
        : m_database(database), m_origin(origin), m_followers(followers) {}

    /// Throws Error where the change cannot be made.
    void write(const SchemaChange& change);
    void write(const CounterChange& change);
    /// Readies a table, which now exists, for its copy. Returns whether it has rows that may be the origin's.
    bool beginCopyOf(const std::string& table, bool replace, const std::string& originColumn);

private:
    void create(const SchemaObject& object);
    void drop(const SchemaObject& object);
    void alter(const SchemaChange& change);
    void take(const AlterStep& step, const std::string& table);
    void dropColumn(const std::string& table, const std::string& name);
    void addMissingColumns(const SchemaObject& table);
    void createIndex(const SchemaObject& index);
    std::optional<std::string> nameOfIndex(const SchemaObject& index);
    bool hasColumn(const std::string& table, const std::string& name);
    std::vector<std::string> others(const std::string& table, bool withFollowers);
    void editSchemaTable(const std::string& statement, const SchemaObject& object);
    void requireUnshared(const std::string& table, bool withFollowers);
    bool exists(const std::string& name, bool trigger = false);

    sql::Database& m_database;
    Fillers m_fillers{m_database};
    const std::string& m_origin;
    const std::set<std::string>& m_followers;
};

} // namespace redoweave::sqlite
