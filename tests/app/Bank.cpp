#include "tests/app/Bank.h"

namespace redoweave::test {

Bank::Bank(const std::filesystem::path& file) : m_database(file, sql::Open::ReadWrite) {
    m_database.execute(R"(PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;
        CREATE TABLE account(id INTEGER PRIMARY KEY, balance INTEGER NOT NULL);
        CREATE TABLE transfer(id INTEGER PRIMARY KEY, amount INTEGER, memo BLOB);
        CREATE TABLE receipt(amount INTEGER);
        WITH RECURSIVE s(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM s WHERE i < 500)
        INSERT INTO account SELECT i, i = 0 FROM s)");
    m_database.setBusyTimeout({});
}

void Bank::transfer() {
    const std::uint32_t amount = 1 + m_random() % 9;
    sql::Transaction transaction(m_database);
    // Payers are the first half and payees the second, so that the accounts say how much has moved.
    m_database.cached("UPDATE account SET balance = balance - ? WHERE id = ?").with(amount, 1 + m_random() % 250).run();
    m_database.cached("UPDATE account SET balance = balance + ? WHERE id = ?")
        .with(amount, 251 + m_random() % 250)
        .run();
    m_database.cached("INSERT INTO transfer VALUES (?, ?, randomblob(?))")
        .with(++m_transfers, amount, m_random() % 16 == 0 ? 6000 : 8)
        .run();
    m_database.cached("INSERT INTO receipt VALUES (?)").with(amount).run();
    transaction.commit();
}

std::int64_t Bank::audit(sql::Database& database) {
    return database.integer(R"(
        SELECT iif(count(*) = coalesce(max(id), 0) AND total(amount) = (SELECT total(amount) FROM receipt)
                   AND total(amount) = (SELECT total(balance) FROM account WHERE id > 250)
                   AND total(amount) = (SELECT -total(balance) FROM account WHERE id <= 250), count(*), -1)
        FROM transfer)");
}

} // namespace redoweave::test
