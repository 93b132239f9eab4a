#pragma once

#include "engine/backends/sqlite/target/JournalWriter.h"
#include "engine/backends/sqlite/target/Refiller.h"
#include "engine/backends/sqlite/target/SchemaWriter.h"
#include "engine/backends/sqlite/target/SqlHandler.h"
#include "engine/backends/sqlite/target/TableWriter.h"
#include "engine/backends/sqlite/target/TargetConnection.h"

namespace redoweave::sqlite {

/// The Target for a SQLite file. Rows, progress and errors are written in one SQLite transaction, so a crash leaves all
/// of them or none. Triggers and foreign-key actions are off: their effects are among the captured rows. Used by the
/// apply's thread. After it has thrown, open another.
class SqliteTarget final : public Target {
public:
    SqliteTarget(const std::filesystem::path& file, ApplySpec apply, TargetContext context = {});

    ApplyStore& store() override { return m_bookkeeping; }
    bool replaced() override { return m_connection.hasMoved() || wentBack(); }
    std::function<bool()> watchWhileClosed() override;

    bool begin(const StreamInfo& stream, const TransactionHeader& provenance) override;
    void beginTransaction(const TransactionTerms& terms) override;
    bool keepsOthersWaiting() override { return m_connection.keepsOthersWaiting(); }
    std::vector<Notice> commit() override;
    void rollback() override;

    std::unique_ptr<RowWriter> writerFor(const TableShape& shape) override;
    void truncate(const TableShape& shape) override;
    void write(const CounterChange& change) override { schemaWriter().write(change); }
    std::optional<Conflict> handle(const HandlerCall& call) override;
    Conflict conflictOf(const Error& error, const std::string& table) override;

    /// Not on a node that is also captured, since the journal must see the rows in their order.
    [[nodiscard]] bool takesSets() const override { return !m_journal; }
    bool writeSets() override { return flush(nullptr); }

    void write(const SchemaChange& incoming, WriteMode writeMode) override;
    void finishRebuilds() override;
    std::optional<Conflict> beginRefill(const Refill& refill) override;
    void removeTable(const OutdatedTable& table) override;
    void endCopy() override;
    [[nodiscard]] std::optional<std::string> tableInRebuild() const override;
    std::vector<std::string> tablesToRenumber(const StreamInfo& stream, bool cyclic) override;

private:
    class Writer;

    ChangeOrigin author() {
        return {m_stream.origin, m_stream.capture, m_apply.originColumn, m_context.followers[m_stream.origin],
                m_consent};
    }
    SchemaWriter schemaWriter() { return {m_shared, author()}; }
    std::int64_t pragma(const std::string& text);
    std::int64_t schemaVersion() { return pragma("PRAGMA main.schema_version"); }
    bool wentBack();
    /// Writes the inserts that have been put off for one table, or for all. Returns false if a set is refused.
    bool flush(const std::string* table);
    void watch(const std::string& table); ///< Has the journal, if there is one, record the writes to a table.
    void prepareForSchemaChange();

    TargetConnection m_connection;
    sql::Database& m_database = m_connection.database();
    ApplySpec m_apply;
    TargetContext m_context;
    /// The user's setting. During a rebuild m_apply allows them anyway.
    bool m_allowsDuplicates = m_apply.allowDuplicateRows;
    WriterContext m_shared{m_database};
    Refiller m_refiller{m_shared};
    std::vector<RowidStates::OwnedTable> m_renumbering; ///< What tablesToRenumber() has named since the last begin().
    Bookkeeping m_bookkeeping{m_database, m_apply.name};
    std::map<std::string, SqlHandler> m_handlers; ///< By their SQL.
    /// The data_version at which the file was last found not to be behind the committed positions.
    std::int64_t m_dataVersion = -1;
    std::optional<JournalWriter> m_journal;
    StreamInfo m_stream;
    bool m_consent = false;
    std::int64_t m_schemaVersion = -1;     ///< The schema version that the writers were made for.
    std::vector<TableWriter*> m_gathering; ///< The writers that may have inserts to flush.
};

/// Reads an apply's state from a file that may not exist, without changing anything. Any thread may call it.
ApplyState peekApplyState(const std::filesystem::path& file, const std::string& apply);

} // namespace redoweave::sqlite
