#pragma once

#include "engine/base/Sqlite.h"
#include "engine/spi/Target.h"

namespace redoweave::sqlite {

/// Stores the chunks that one apply has yet to hand to queues, in `_redoweave_outbox`, which is created with the first.
/// Writes join the caller's transaction. Used by the connection's thread.
class Outbox {
public:
    Outbox(sql::Database& database, std::string apply) : m_database(database), m_apply(std::move(apply)) {}

    bool exists();
    void add(const std::string& queue, const Chunk& chunk);
    std::map<std::string, std::uint64_t> lastNumbers();
    std::optional<OutboxEntry> entry(const std::string& queue, std::uint64_t from);
    void clear(const std::string& queue, std::uint64_t through);

private:
    sql::Database& m_database;
    std::string m_apply;
};

} // namespace redoweave::sqlite
