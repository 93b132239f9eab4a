#include "engine/backends/sqlite/target/InsertSet.h"

#include <fmt/format.h>

namespace redoweave::sqlite {
namespace {

constexpr std::size_t rowsPerSet = 32;
constexpr std::size_t mostColumns = 200;
constexpr std::size_t mostBytes = 1024;

} // namespace

bool InsertSet::add(const Row& row) {
    std::size_t bytes = 0;
    for (const Value& value : row) {
        bytes += value.bytes.size();
    }
    if (bytes > mostBytes || row.size() > mostColumns || row.empty()) {
        return false;
    }
    m_width = row.size();
    m_bytes.reserve(rowsPerSet * mostBytes);
    for (const Value& value : row) {
        Value& kept = m_values.emplace_back(value);
        if (!value.bytes.empty()) {
            kept.bytes = {&*m_bytes.insert(m_bytes.end(), value.bytes.begin(), value.bytes.end()), value.bytes.size()};
        }
    }
    if (m_values.size() == rowsPerSet * m_width) {
        flush();
    }
    return true;
}

/// OR FAIL overrides a table's own ON CONFLICT clause, as OR ABORT would, and needs no statement journal.
sql::Statement& InsertSet::prepared(std::optional<sql::Statement>& statement, std::size_t rows) {
    if (!statement) {
        const std::string row = fmt::format("({})", fmt::join(std::string(m_width, '?'), ","));
        statement = m_database.prepare(fmt::format("INSERT OR FAIL INTO {}({}) VALUES {}", m_sql.table(),
                                                   m_sql.columns(), fmt::join(std::vector(rows, row), ",")));
    }
    return *statement;
}

bool InsertSet::flush() {
    const bool whole = m_values.size() == rowsPerSet * m_width;
    const bool accepted = sql::isAccepted([&] {
        for (auto value = m_values.begin(); value != m_values.end();) {
            sql::Statement& statement = whole ? prepared(m_many, rowsPerSet) : prepared(m_one, 1);
            for (int index = 1; index <= static_cast<int>(whole ? m_values.size() : m_width); ++index) {
                statement.bind(index, *value++);
            }
            statement.run();
        }
    });
    m_refused = m_refused || !accepted;
    m_values.clear();
    m_bytes.clear();
    return !m_refused;
}

} // namespace redoweave::sqlite
