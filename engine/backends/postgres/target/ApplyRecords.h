#pragma once

#include "engine/apply/conflicts/ConflictLog.h"
#include "engine/backends/postgres/Connection.h"

/// The records that each apply of a node keeps for itself in the target. All writes join the caller's transaction. Both
/// classes are used by the apply's thread, and the connection must outlive them.
namespace redoweave::postgres {

/// The ConflictLog for PostgreSQL: resolved conflicts, and the identities of deleted and contested rows.
class ConflictTables final : public ConflictLog {
public:
    ConflictTables(Connection& connection, std::string apply)
        : ConflictLog(std::move(apply)), m_connection(connection) {}

    std::vector<ResolvedConflict> page(std::optional<std::uint64_t> before);
    std::uint64_t clear(std::uint64_t through); ///< Returns how many conflicts are left.

private:
    void store(const std::string& origin, const std::string& table, const std::string& record) override;
    void storeDeleted(const std::string& identity, std::int64_t time, const std::string& rank) override;
    std::string findDeleted(const std::string& identity) override;
    void storeContested(const std::string& identity, std::int64_t time) override;
    bool findContested(const std::string& identity) override;
    void forgetBefore(std::int64_t time) override;

    Connection& m_connection;
};

/// The messages that an apply has taken for `enqueue_to`, stored with its progress until their queue has them.
class Outbox {
public:
    Outbox(Connection& connection, std::string apply) : m_connection(connection), m_apply(std::move(apply)) {}

    void add(const std::string& queue, const Chunk& chunk);
    std::map<std::string, std::uint64_t> lastNumbers();
    std::optional<OutboxEntry> entry(const std::string& queue, std::uint64_t from);
    void clear(const std::string& queue, std::uint64_t through);

private:
    Connection& m_connection;
    std::string m_apply;
};

} // namespace redoweave::postgres
