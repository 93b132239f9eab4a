#pragma once

#include "engine/api/ChangeValues.h"
#include "engine/backends/sqlite/target/Bookkeeping.h"
#include "engine/backends/sqlite/target/ComputedValueGuard.h"
#include "engine/backends/sqlite/target/InsertSet.h"
#include "engine/backends/sqlite/target/RowidKeeper.h"
#include "engine/spi/RowWriter.h"

#include <unordered_map>

namespace redoweave::sqlite {

/// The columns of each of the target table's keys that has only columns of `shape`, in the order of uniqueKeysOf().
std::vector<std::vector<std::size_t>> uniqueColumnsOf(sql::Database& database, const TableShape& shape);

/// Applies one origin's row changes to one table. It is valid until the schema changes or a transaction is rolled back.
/// Used by the apply's thread, in a write transaction. The context and the bookkeeping must outlive it.
///
/// The log gives a transaction's net effect, not its order, and swapped unique values fit in no order at all. So a row
/// that violates a unique index is set aside in a temporary table, and placed when the others are done.
class TableWriter : public RowWriter {
public:
    TableWriter(WriterContext& context, Bookkeeping& bookkeeping, const TableShape& shape, StreamInfo stream,
                const ApplySpec& apply);

    std::optional<Notice> write(const RowChange& change) override;
    std::optional<Notice> copy(const Row& row) override;
    bool takeRowsSetAside() override;
    std::optional<Collision> placeRows() override;
    bool insert(const Row& row) override;
    StoredRow rowWithKey(const Row& row) override;
    std::vector<StoredRow> rowsClashingWith(const Row& row) override;
    std::optional<bool> equalsRowWithKey(const Row& row) override;

    /// Puts an insert off, as InsertSet does. Returns false for one that has to be written by itself. Nothing else may
    /// touch the table until gathered() has been flushed.
    bool gather(const RowChange& change, bool copied);
    [[nodiscard]] InsertSet& gathered() { return m_gathered; }

    /// Call these before and after a change is written by itself. The second gives the row the origin's rowid.
    void beginRow(const RowChange& change, bool copied) {
        m_rowids.note(change, copied);
        m_insertedAs.reset();
    }
    std::optional<Notice> placeRowid(const RowChange& change, bool copied);
    std::optional<Notice> settle() override { return m_rowids.finish(); }

    /// Notes the rows that are there already and have no key, so that a copy can skip as many equal ones.
    void noteExistingRows();
    void finish() override; ///< Drops the temporary lookup index.

    [[nodiscard]] const TableShape& shape() const override { return m_shape; }
    [[nodiscard]] const std::vector<std::size_t>& key() const override { return m_sql.key(); }
    [[nodiscard]] std::vector<std::vector<std::size_t>> uniqueColumns() const override {
        return uniqueColumnsOf(m_database, m_shape);
    }
    [[nodiscard]] bool hasWorkLeft() const override { return !m_aside.empty() || m_rowids.hasWorkLeft(); }
    [[nodiscard]] bool reshapes(const TableShape& incoming) const override { return incoming.traits().partial; }

private:
    enum class Verb : char { Update, Delete, Compare, Fetch };

    struct Aside {
        std::string table;
        bool moved = false;                   ///< The rows come from updates, and so have the target's own columns too.
        std::optional<sql::Statement> insert; ///< Copies the row with a given number into the table.
        std::int64_t reached = 0;             ///< The last row that has been tried.
    };

    /// Which of the matching rows a statement affects: all, any one, or by preference that with the origin's rowid.
    enum class Pick : char { All, Any, Guessed };

    [[nodiscard]] std::string conditionFor(Pick pick) const;
    sql::Statement& statementFor(Verb verb, Pick pick = Pick::All);
    [[nodiscard]] Uses usesWithKey(std::uint8_t common) const;
    void admit(const RowChange& change);
    void bind(sql::Statement& statement, const Row& before, const Row& after);
    std::optional<Notice> change(const RowChange& change);
    void narrowIfOneRowFits(const Row& before);
    StoredRow nextRowOf(sql::Statement& statement) const; ///< Empty after the last.
    std::string asideTable(bool moved);
    bool foundEmpty();
    void speedUpLookups();
    void requireExact(const Row& before, const Row& after) const;

    sql::Database& m_database;
    Bookkeeping& m_bookkeeping;
    TableShape m_shape;
    StreamInfo m_stream;
    ComputedValueGuard m_guard; ///< Before m_sql and m_rowids, which need the working schema that it sets up.
    TableSql m_sql;
    RowidKeeper m_rowids;
    std::optional<std::int64_t> m_insertedAs; ///< The rowid of the row that the change in hand has added.
    InsertSet m_gathered{m_database, m_sql};
    bool m_allowDuplicates;
    std::string m_name; ///< Unique among writers, for the objects that it makes.
    Uses m_uses;
    std::optional<sql::Statement> m_insert;
    std::unordered_map<std::string, sql::Statement> m_statements;
    std::optional<bool> m_foundEmpty;
    std::vector<Aside> m_aside;
    std::vector<Aside> m_placing; ///< What is left of the present round.
    std::uint64_t m_asideCount = 0;

    std::uint64_t m_lookups = 0;
    bool m_hasLookupIndex = false;
};

} // namespace redoweave::sqlite
