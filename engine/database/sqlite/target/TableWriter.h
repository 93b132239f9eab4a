#pragma once

#include "engine/database/RowWriter.h"
#include "engine/database/sqlite/target/Bookkeeping.h"
#include "engine/database/sqlite/target/InsertSet.h"

#include <unordered_map>

namespace redoweave::sqlite {

/// Applies one origin's row changes to one table. It lasts until the schema changes or a transaction is rolled back.
///
/// The log gives a transaction's net effect, not its order, and swapped unique values fit in no order at all. So a row
/// that a unique index objects to is set aside in a temporary table, and placed when the others are done.
class TableWriter final : public RowWriter {
public:
    TableWriter(sql::Database& database, Bookkeeping& bookkeeping, const TableShape& shape, StreamInfo stream,
                const ApplySpec& apply);

    std::optional<Notice> write(const RowChange& change) override;
    std::optional<Notice> copy(const Row& row) override;
    std::optional<Notice> placeRowsSetAside(bool lenient, const Arbiter& arbiter) override;
    bool insert(const Row& row) override;
    StoredRow rowWithKey(const Row& row) override;
    std::vector<StoredRow> rowsClashingWith(const Row& row) override;
    std::optional<bool> equalsRowWithKey(const Row& row) override;

    /// Puts an insert off, as InsertSet does. Returns false for one that has to be written by itself. Nothing else may
    /// touch the table until flush().
    bool gather(const Row& row, bool copied);
    void flush() { m_gathered.flush(); }
    [[nodiscard]] bool hasGathered() const { return !m_gathered.empty(); }

    /// Notes the rows that are there already and have no key, so that a copy can skip as many equal ones.
    void noteExistingRows();
    /// Drops what must not be committed.
    void finish();

    [[nodiscard]] const TableShape& shape() const override { return m_shape; }
    [[nodiscard]] const std::vector<std::size_t>& key() const override { return m_sql.key(); }
    [[nodiscard]] bool hasRowsSetAside() const override { return !m_aside.empty(); }

private:
    enum class Verb : char { Update, Delete, Compare, Fetch };

    struct Aside {
        std::string table;
        bool moved = false; ///< Its rows were in the table, and so have the target's own columns too.
    };

    sql::Statement& statementFor(Verb verb, bool onlyOne = false);
    void bind(sql::Statement& statement, const Row& before, const Row& after);
    std::optional<Notice> change(const RowChange& change);
    void narrowIfOneRowFits(const Row& before);
    std::optional<Notice> placeOneByOne(const Aside& aside, const Arbiter& arbiter);
    [[nodiscard]] StoredRow rowIn(const sql::Statement& statement) const;
    std::string asideTable(bool moved);
    bool foundEmpty();
    void speedUpLookups();
    void requireExact(const Row& before, const Row& after) const;

    sql::Database& m_database;
    Bookkeeping& m_bookkeeping;
    TableShape m_shape;
    StreamInfo m_stream;
    TableSql m_sql;
    InsertSet m_gathered{m_database, m_sql};
    bool m_allowDuplicates;
    std::string m_name; ///< Unique among writers, for the objects that it makes.
    Uses m_uses;
    std::optional<sql::Statement> m_insert;
    std::unordered_map<std::string, sql::Statement> m_statements;
    std::optional<bool> m_foundEmpty;
    std::vector<Aside> m_aside;
    std::uint64_t m_asideCount = 0;

    std::uint64_t m_lookups = 0;
    bool m_hasLookupIndex = false;
};

} // namespace redoweave::sqlite
