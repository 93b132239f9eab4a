#pragma once

#include "engine/apply/conflicts/ConflictLog.h"
#include "engine/base/Sqlite.h"

namespace redoweave::sqlite {

/// Stores one apply's ConflictLog in a SQLite target: resolved conflicts, tombstones and contested rows. Bookkeeping
/// creates the tables, and writes join the caller's transaction. Used by the apply's thread.
class ConflictTables final : public ConflictLog {
public:
    ConflictTables(sql::Database& database, std::string apply) : ConflictLog(std::move(apply)), m_database(database) {}

    std::vector<ResolvedConflict> page(std::optional<std::uint64_t> before);
    void clear(std::uint64_t through);

private:
    void store(const std::string& origin, const std::string& table, const std::string& record) override;
    void storeDeleted(const std::string& identity, std::int64_t time, const std::string& rank) override;
    std::string findDeleted(const std::string& identity) override;
    void storeContested(const std::string& identity, std::int64_t time) override;
    bool findContested(const std::string& identity) override;
    void forgetBefore(std::int64_t time) override;

    sql::Database& m_database;
};

} // namespace redoweave::sqlite
