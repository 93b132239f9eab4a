#pragma once

#include "engine/backends/postgres/target/Bookkeeping.h"
#include "engine/backends/postgres/target/TableSql.h"
#include "engine/base/Sqlite.h"
#include "engine/spi/RowWriter.h"

namespace redoweave::postgres {

/// One row change, as the uses and the parameter texts of a TableSql statement.
struct RowRequest {
    Uses uses;
    Parameters texts; ///< By slot, as in TableSql::Statement.

    [[nodiscard]] Parameters parametersOf(const TableSql::Statement& statement) const;
};

/// Applies one origin's row changes to one table, one by one. A statement that fails leaves no trace. Used by the
/// apply's thread, in an open transaction. The constructor records the origin as an owner of the table. The connection
/// and the bookkeeping must outlive it.
///
/// Swapped unique values fit in no order, so a row that violates a unique index is set aside until the others are done.
class TableWriter : public RowWriter {
public:
    TableWriter(Connection& connection, Bookkeeping& bookkeeping, const TableShape& shape, const StreamInfo& stream,
                const ApplySpec& apply);

    std::optional<Notice> write(const RowChange& change) override;
    std::optional<Notice> copy(const Row& row) override;
    bool takeRowsSetAside() override;
    std::optional<Collision> placeRows() override;
    bool insert(const Row& row) override;
    StoredRow rowWithKey(const Row& row) override;
    std::vector<StoredRow> rowsClashingWith(const Row& row) override;
    [[nodiscard]] std::vector<std::vector<std::size_t>> uniqueColumns() const override { return m_sql.uniques(); }
    std::optional<bool> equalsRowWithKey(const Row& row) override;
    [[nodiscard]] const TableShape& shape() const override { return m_sql.shape(); }
    [[nodiscard]] const std::vector<std::size_t>& key() const override { return shape().key(); }
    [[nodiscard]] bool hasWorkLeft() const override { return m_aside != nullptr; }
    [[nodiscard]] bool reshapes(const TableShape& /*incoming*/) const override { return true; }

    [[nodiscard]] TableSql& sql() { return m_sql; }
    [[nodiscard]] const TableOwners& owners() const { return m_owners; }
    Bookkeeping::Found found(); ///< The state in which the stream's copy found the table.

    /// For an update or a delete. Nothing where an old value is one that no row here can have. Throws Error for a new
    /// value that does not fit, and for a key that is not logged.
    std::optional<RowRequest> requestFor(const RowChange& change);
    /// For an insert. With `compared`, the request can also find an equal row.
    RowRequest requestFor(const Row& row, bool compared);
    /// Whether an update assigns an identity or unchecked column, and so must be done as a delete and an insert.
    [[nodiscard]] bool needsMove(const Uses& uses) const;

private:
    using Verb = TableSql::Verb;

    /// Nothing on a unique violation. Throws an Error that names the column where the server refuses a value.
    std::optional<QueryResult> runUnlessDuplicate(Verb verb, const RowRequest& request, const Row& row,
                                                  bool onlyOne = false);
    bool addOld(RowRequest& request, std::size_t column, const Value& value, unsigned use) const;
    void addNew(RowRequest& request, std::size_t column, const Value& value, const Row& row) const;
    [[nodiscard]] RowRequest blank() const;
    std::vector<StoredRow> fetch(Verb verb, const RowRequest& request, const Row& like);
    [[nodiscard]] StoredRow rowIn(const ResultRow& record, std::size_t count, const Row& like) const;
    std::optional<Notice> change(const RowChange& change);
    std::uint64_t update(const RowRequest& request, const RowChange& change, bool onlyOne);
    void narrowIfOneRowFits(RowRequest& request, const Row& before);
    void setAside(const Row& row, bool moved);

    Connection& m_connection;
    Bookkeeping& m_bookkeeping;
    StreamId m_stream;
    bool m_allowDuplicates;
    TableOwners m_owners;
    TableSql m_sql;
    std::optional<Bookkeeping::Found> m_found;
    std::unique_ptr<sql::Database> m_aside;
    std::unique_ptr<sql::Database> m_placing; ///< The rows of the present round.
    std::int64_t m_reached = 0;               ///< The last of those that has been tried.
};

} // namespace redoweave::postgres
