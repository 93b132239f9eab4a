#include "tests/bench/replication/Writer.h"

#include "engine/base/Bytes.h"
#include "engine/platform/File.h"
#include "tests/bench/replication/Measure.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

namespace redoweave::bench {
namespace {

sql::Database created(const std::filesystem::path& file, bool indexed) {
    sql::Database database(file, sql::Open::Create);
    database.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                     "CREATE TABLE t(id INTEGER PRIMARY KEY, customer INTEGER, kind INTEGER, amount INTEGER,"
                     " stamp INTEGER, price REAL, weight REAL, code TEXT, name TEXT, note TEXT);"
                     "CREATE TABLE done(id INTEGER PRIMARY KEY)");
    if (indexed) {
        database.execute("CREATE INDEX t_customer ON t(customer); CREATE INDEX t_code ON t(code)");
    }
    database.setBusyTimeout({});
    return database;
}

Value number(std::uint64_t value) {
    return Value::ofInteger(static_cast<std::int64_t>(value));
}

} // namespace

std::string Workload::name() const {
    return fmt::format("{} {}{}", mixed ? "mixed" : "insert", rowsPerTransaction, indexed ? " indexed" : "");
}

Workload workload(bool mixed, int rowsPerTransaction, bool indexed) {
    const int plain = rowsPerTransaction == 1 ? 40'000 : !mixed ? 600'000 : 100'000;
    const int withIndexes = rowsPerTransaction == 1 ? 15'000 : rowsPerTransaction == 100 ? 25'000 : 80'000;
    return {mixed, rowsPerTransaction, indexed, indexed ? withIndexes : plain};
}

Writer::Writer(const std::filesystem::path& file, const Workload& workload)
    : m_workload(workload), m_database(created(file, workload.indexed)),
      m_insert(m_database.prepare("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      m_update(m_database.prepare("UPDATE t SET customer = ?, amount = ?, note = ? WHERE id = ?")),
      m_delete(m_database.prepare("DELETE FROM t WHERE id = ?")) {
    const std::int64_t cache = m_database.integer("PRAGMA cache_size");
    m_database.execute("PRAGMA cache_size = -262144; BEGIN");
    for (int i = 0; i < workload.preloaded; ++i) {
        insert();
    }
    m_database.execute(fmt::format("COMMIT; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA cache_size = {}", cache));
}

std::string_view Writer::letters(std::size_t count) {
    static const std::string all = [] {
        std::string text(1U << 20U, ' ');
        std::ranges::generate(text,
                              [random = std::mt19937(1)]() mutable { return static_cast<char>('a' + random() % 26); });
        return text;
    }();
    return std::string_view(all).substr(m_random() % (all.size() - count), count);
}

void Writer::insert() {
    m_keys.push_back(++m_lastKey);
    int index = 0;
    for (const Value& value : {Value::ofInteger(m_lastKey), number(m_random() % 50'000), number(m_random() % 8),
                               number(m_random() % 100'000), Value::ofInteger(1'700'000'000 + m_lastKey),
                               Value::ofReal(static_cast<double>(m_random() % 100'000) / 100),
                               Value::ofReal(static_cast<double>(m_random() % 1000) / 7), Value::ofText(letters(10)),
                               Value::ofText(letters(16)), Value::ofText(letters(20 + m_random() % 40))}) {
        m_insert.bind(++index, value);
    }
    m_insert.run();
}

void Writer::update() {
    m_update.bind(1, number(m_random() % 50'000));
    m_update.bind(2, number(m_random() % 100'000));
    m_update.bind(3, Value::ofText(letters(20 + m_random() % 40)));
    m_update.bind(4, Value::ofInteger(m_keys[m_random() % m_keys.size()]));
    m_update.run();
}

void Writer::remove() {
    std::swap(m_keys[m_random() % m_keys.size()], m_keys.back());
    m_delete.bind(1, Value::ofInteger(m_keys.back()));
    m_delete.run();
    m_keys.pop_back();
}

void Writer::transact(int rows) {
    sql::Transaction transaction(m_database);
    for (int i = 0; i < rows; ++i) {
        if (const std::uint64_t tenth = m_workload.mixed ? m_random() % 10 : 0; tenth < 5) {
            insert();
        } else if (tenth < 8) {
            update();
        } else {
            remove();
        }
    }
    transaction.commit();
}

double Writer::run(const std::function<void()>& committed) {
    const Stopwatch watch;
    for (int done = 0; done < m_workload.rows; done += m_workload.rowsPerTransaction) {
        transact(m_workload.rowsPerTransaction);
        if (committed) {
            committed();
        }
    }
    m_database.execute("INSERT INTO done VALUES (NULL)");
    return watch.seconds();
}

void awaitEnd(const std::filesystem::path& target, int ends) {
    sql::Database database(target, sql::Open::ReadWrite);
    sql::Statement count = database.prepare("SELECT count(*) FROM done");
    await("the end of the work at the target", [&] {
        const bool all = count.step() && count.integer(0) >= ends;
        count.reset();
        return all;
    });
}

std::uint64_t digest(const std::filesystem::path& file, const std::string& query) {
    sql::Database database(file, sql::Open::ReadWrite);
    std::uint64_t sum = 0;
    for (sql::Statement rows = database.prepare(query); rows.step();) {
        std::uint64_t hash = 0;
        for (int column = 0; column < rows.columnCount(); ++column) {
            const Value value = rows.value(column);
            hash = hashOf(value.bytes, hash * 31 + static_cast<std::uint64_t>(value.type) +
                                           (std::bit_cast<std::uint64_t>(value.real) ^
                                            static_cast<std::uint64_t>(value.integer) << 3U));
        }
        sum += hash;
    }
    return sum;
}

void settleDisk(const std::filesystem::path& folder) {
    const Descriptor any(::open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    require(::syncfs(any.get()) == 0, "a disk that can be synced");
}

} // namespace redoweave::bench
