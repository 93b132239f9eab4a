#pragma once

#include "engine/api/QueuedMessage.h"
#include "engine/api/Snapshot.h"
#include "engine/backends/sqlite/target/Bookkeeping.h"

#include <mutex>

namespace redoweave::sqlite {

/// The dequeuing side of a client's messages: reads and acknowledges the outbox in the client's own SQLite file, which
/// the client's apply fills. Thread-safe. Its functions throw Error, and never create the file.
class Mailbox {
public:
    /// Told of each message. Returns whether to go on.
    using Visit = std::function<bool(const Lcr& lcr, const ChunkHeader& header, const Receipt& receipt)>;

    Mailbox(std::filesystem::path file, std::string client) : m_file(std::move(file)), m_client(std::move(client)) {}

    void browse(const Visit& visit); ///< Visits the waiting messages, oldest first, without removing them.
    /// Removes the messages up to the receipt. It is synced on return, and harmless to repeat.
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
    Backlog m_counted; ///< Sums the entries up to m_countedThrough, so that each is counted once.
    std::uint64_t m_countedThrough = 0;
};

} // namespace redoweave::sqlite
