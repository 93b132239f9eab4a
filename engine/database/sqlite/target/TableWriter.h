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
    /// Told of a row that still does not fit, whether an update moved it, and how to try again. Returns whether it has
    /// dealt with it.
    using Arbiter = std::function<bool(const Row& row, bool moved, const std::function<bool()>& place)>;
    /// With `lenient`, rows that still do not fit are left out. `arbiter` may be null.
    std::optional<Notice> placeRowsSetAside(bool lenient, const Arbiter& arbiter);

    /// Returns false, having changed nothing, where a unique index objects.
    bool insert(const Row& row);
    /// The target's row with this row's key. Empty where there is none, or no key.
    StoredRow rowWithKey(const Row& row);
    /// The target's rows that hold one of this row's unique values.
    std::vector<StoredRow> rowsClashingWith(const Row& row);
    /// Nothing where no row has that key.
    std::optional<bool> equalsRowWithKey(const Row& row);
    [[nodiscard]] bool haveSameKey(const Row& left, const Row& right) const;

    /// Notes the rows that are there already and have no key, so that a copy can skip as many equal ones.
    void noteExistingRows();
    /// Drops what must not be committed.
    void finish();

    [[nodiscard]] const TableShape& shape() const { return m_shape; }
    [[nodiscard]] const std::string& table() const { return m_shape.name(); }
    [[nodiscard]] bool hasRowsSetAside() const { return !m_aside.empty(); }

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
    std::uint64_t m_asideCount = 0;

    std::uint64_t m_lookups = 0;
    bool m_hasLookupIndex = false;
};

} // namespace redoweave::sqlite
