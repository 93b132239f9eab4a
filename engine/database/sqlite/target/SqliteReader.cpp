#include "engine/database/sqlite/target/SqliteReader.h"

#include "engine/database/sqlite/target/Bookkeeping.h"
#include "engine/database/sqlite/target/TableSql.h"

#include <array>

namespace redoweave::sqlite {

SqliteReader::SqliteReader(const std::filesystem::path& file, ApplySpec apply)
    : m_database(file, sql::Open::ReadWrite), m_apply(std::move(apply)) {
    // Open::Look may take no lock, which is too little for a long read.
    m_database.execute("PRAGMA query_only = ON; BEGIN; SELECT count(*) FROM sqlite_schema");
    m_ledger = Bookkeeping(m_database).read(m_apply.name);
}

std::vector<TargetReader::Filler> SqliteReader::fillersOf(const TableShape& table) {
    std::vector<Filler> fillers;
    if (!m_ledger.progress.empty()) {
        sql::Statement& rows =
            m_database.cached("SELECT origin, capture, origin_name FROM _redoweave_table WHERE name = ?");
        for (rows.with(table.name()); rows.step();) {
            fillers.push_back({std::string(rows.text(0)), std::string(rows.text(1)), std::string(rows.text(2))});
        }
    }
    return fillers;
}

TargetReader::Layout SqliteReader::layoutOf(const TableShape& table, const std::string& origin) {
    constexpr std::array byAffinity{Keeping::NumericAffinity, Keeping::TextAffinity, Keeping::AsIs,
                                    Keeping::RealAffinity, Keeping::NumericAffinity};
    const TableSql sql(m_database, table, m_apply, origin);
    Layout layout{sql.key()};
    for (std::size_t i = 0; i < table.columns().size(); ++i) {
        layout.keeping.push_back(byAffinity.at(static_cast<std::size_t>(sql.affinityOf(i))));
    }
    return layout;
}

void SqliteReader::scan(const TableShape& table, const std::string& origin,
                        const std::function<void(const Row&)>& visit) {
    const TableSql sql(m_database, table, m_apply, origin);
    const std::optional<std::size_t> leader =
        m_apply.originColumn.empty() ? std::nullopt : sql::indexIn(table.columns(), m_apply.originColumn);
    sql::Statement rows = m_database.prepare("SELECT " + sql.columns() + " FROM " + sql.table() +
                                             (leader ? " WHERE " + sql.nameOf(*leader) + " = ?" : ""));
    if (leader) {
        rows.with(origin);
    }
    for (Row row(table.columns().size()); rows.step(); visit(row)) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = rows.value(static_cast<int>(i));
        }
    }
}

} // namespace redoweave::sqlite
