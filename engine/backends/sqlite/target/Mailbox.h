#pragma once

#include "engine/backends/sqlite/target/Bookkeeping.h"
#include "engine/spi/Mailbox.h"

#include <mutex>

namespace redoweave::sqlite {

/// A client's mailbox in a SQLite file. Thread-safe.
class Mailbox final : public redoweave::Mailbox {
public:
    Mailbox(std::filesystem::path file, std::string client) : m_file(std::move(file)), m_client(std::move(client)) {}

    void browse(const Visit& visit) override;
    void acknowledge(const Receipt& receipt) override;
    Backlog backlog(Time now) override;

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
