#include "engine/backends/sqlite/target/Mailbox.h"

#include "engine/model/ChunkReader.h"

namespace redoweave::sqlite {

/// Opens the file if it exists. Returns whether a message has ever been put in.
bool Mailbox::open() {
    if (!m_database && std::filesystem::exists(m_file)) {
        m_database.emplace(m_file, sql::Open::ReadWrite);
    }
    if (m_database && !m_filled && Bookkeeping(*m_database, m_client).hasOutbox()) {
        m_database->execute("PRAGMA synchronous = FULL");
        m_filled = true;
    }
    return m_filled;
}

void Mailbox::browse(const Visit& visit) {
    const std::scoped_lock lock(m_mutex);
    if (!open()) {
        return;
    }
    sql::Statement rows = m_database->prepare("SELECT number, taken, record FROM _redoweave_outbox ORDER BY number");
    while (rows.step()) {
        const Chunk chunk(std::string(rows.blob(2)), m_file.string());
        ChunkReader reader(chunk);
        reader.nextTransaction();
        Receipt receipt{rows.count(0)};
        while (const Lcr* lcr = reader.next()) {
            if (++receipt.count > rows.count(1) && !visit(*lcr, chunk.header(), receipt)) {
                return;
            }
        }
    }
}

void Mailbox::countNew() {
    sql::Statement& sums = m_database->cached(
        "SELECT sum(messages - taken), sum(length(record)), max(number) FROM _redoweave_outbox WHERE number > ?");
    sums.with(m_countedThrough).step();
    m_counted.messages += sums.count(0);
    m_counted.bytes += sums.count(1);
    m_countedThrough = std::max(m_countedThrough, sums.count(2));
    sums.reset();
}

void Mailbox::acknowledge(const Receipt& receipt) {
    const std::scoped_lock lock(m_mutex);
    if (!open()) {
        return;
    }
    sql::Transaction transaction(*m_database);
    if (!sql::hasRow(*m_database, "SELECT 1 FROM _redoweave_outbox WHERE number = ?", receipt.batch)) {
        return;
    }
    countNew();
    const auto upToReceipt = [&] {
        sql::Statement sums = m_database->prepare(
            "SELECT sum(messages - taken), sum(length(record)) FROM _redoweave_outbox WHERE number <= ?");
        sums.with(receipt.batch).step();
        return Backlog{sums.count(0), sums.count(1)};
    };
    const Backlog before = upToReceipt();
    sql::run(*m_database, "DELETE FROM _redoweave_outbox WHERE number <= ?1 AND (number < ?1 OR messages <= ?2)",
             receipt.batch, receipt.count);
    sql::run(*m_database, "UPDATE _redoweave_outbox SET taken = max(taken, ?2) WHERE number = ?1", receipt.batch,
             receipt.count);
    const Backlog after = upToReceipt();
    transaction.commit();
    m_counted.messages -= before.messages - after.messages;
    m_counted.bytes -= before.bytes - after.bytes;
    // In an empty table, numbers follow the clock, which may have been set back.
    m_countedThrough = m_counted.bytes == 0 ? 0 : m_countedThrough;
}

Backlog Mailbox::backlog(Time now) {
    const std::scoped_lock lock(m_mutex);
    if (!open()) {
        return {};
    }
    countNew();
    const Time oldest(Duration(m_database->integer("SELECT time FROM _redoweave_outbox ORDER BY number LIMIT 1")));
    return {m_counted.messages, m_counted.bytes, m_counted.messages > 0 ? std::max(0.0, seconds(now - oldest)) : 0};
}

} // namespace redoweave::sqlite
