#pragma once

#include "engine/database/sqlite/target/Outbox.h"
#include "engine/model/QueuedMessage.h"
#include "engine/model/Snapshot.h"

#include <mutex>

namespace redoweave::sqlite {

/// What waits for a client, as the one who dequeues sees it: the outbox of the client's own file. Thread-safe. Its
/// functions throw Error, and create nothing.
class Mailbox {
public:
    /// Told of each message. Returns whether to go on.
    using Visit = std::function<bool(const Lcr& lcr, const ChunkHeader& header, const Receipt& receipt)>;

    Mailbox(std::filesystem::path file, std::string client) : m_file(std::move(file)), m_client(std::move(client)) {}

    /// Oldest first.
    void browse(const Visit& visit);
    /// Removes the messages up to there. It is synced on return, and harmless to repeat.
    void acknowledge(const Receipt& receipt);
    Backlog backlog(Time now);

private:
    bool open();
    void countNew();

    std::filesystem::path m_file;
    std::string m_client;
    std::mutex m_mutex;
    std::optional<sql::Database> m_database;
    bool m_filled = false;
    Backlog m_counted; ///< The entries up to the next number, so that each is counted once.
    std::uint64_t m_countedThrough = 0;
};

} // namespace redoweave::sqlite
