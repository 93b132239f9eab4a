#pragma once

#include "engine/database/sqlite/target/Bookkeeping.h"
#include "engine/database/sqlite/target/TableSql.h"

#include <unordered_map>

namespace redoweave::sqlite {

/// Applies one origin's row changes to one table. It lasts until the schema changes or a transaction is rolled back.
///
/// The log gives a transaction's net effect, not its order, and swapped unique values fit in no order at all. So a row
/// that a unique index objects to is set aside in a temporary table, and placed when the others are done.
class TableWriter {
public:
    TableWriter(sql::Database& database, Bookkeeping& bookkeeping, const TableShape& shape, StreamInfo stream,
                const ApplySpec& apply);

    /// Each returns why the change does not fit, if it does not.
    std::optional<Notice> write(const RowChange& change);
    std::optional<Notice> copy(const Row& row);
    /// With `lenient`, rows that still do not fit are left out.
    std::optional<Notice> placeRowsSetAside(bool lenient);

    /// Notes the rows that are there already and have no key, so that a copy can skip as many equal ones.
    void noteExistingRows();
    /// Drops what must not be committed.
    void finish();

    [[nodiscard]] const std::string& table() const { return m_shape.name(); }
    [[nodiscard]] bool hasRowsSetAside() const { return !m_aside.empty(); }

private:
    enum class Verb : char { Update, Delete, Compare };

    struct Aside {
        std::string table;
        std::string columns;
    };

    sql::Statement& statementFor(Verb verb, bool onlyOne = false);
    void bind(sql::Statement& statement, const Row& before, const Row& after);
    std::optional<Notice> change(const RowChange& change);
    bool insert(const Row& row);
    void narrowIfOneRowFits(const Row& before);
    std::optional<bool> equalsRowWithKey(const Row& row);
    std::string asideTable(const std::string& columns, const Row& row);
    void speedUpLookups();
    [[nodiscard]] std::string describe(const Row& row) const;

    sql::Database& m_database;
    Bookkeeping& m_bookkeeping;
    TableShape m_shape;
    StreamInfo m_stream;
    TableSql m_sql;
    bool m_allowDuplicates;
    std::string m_name; ///< Unique among writers, for the objects that it makes.
    Uses m_uses;
    std::optional<sql::Statement> m_insert;
    std::unordered_map<std::string, sql::Statement> m_statements;
    std::optional<bool> m_foundEmpty;
    std::vector<Aside> m_aside;
    std::string m_firstAside;
    std::uint64_t m_lookups = 0;
    bool m_hasLookupIndex = false;
};

} // namespace redoweave::sqlite
