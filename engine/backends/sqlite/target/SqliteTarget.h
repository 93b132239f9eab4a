#pragma once

#include "engine/apply/conflicts/ConflictResolver.h"
#include "engine/backends/sqlite/target/ConflictTables.h"
#include "engine/backends/sqlite/target/JournalWriter.h"
#include "engine/backends/sqlite/target/Outbox.h"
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

    ApplyState applyState() override;
    bool replaced() override;
    std::function<bool()> watchWhileClosed() override;

    /// Has no effect on a node that is also captured, since the journal must see the rows in their order.
    void allowSets() override { m_sets = !m_journal; }
    void begin(const StreamInfo& stream, const TransactionHeader& provenance) override;
    bool keepsOthersWaiting() override { return m_unsettled.empty() && m_connection.keepsOthersWaiting(); }
    void commit() override;
    void rollback() override;

    void beginTransaction(ConflictContext conflictContext) override;
    std::optional<Conflict> execute(const Lcr& lcr, WriteMode writeMode) override;
    std::optional<Conflict> handle(const HandlerCall& call) override;
    std::optional<Conflict> endTransaction() override;
    std::optional<Conflict> beginRefill(const Refill& refill) override;
    std::optional<Conflict> removeTable(const OutdatedTable& table) override;
    void endCopy() override;
    std::vector<std::string> tablesToRenumber(const StreamInfo& stream, bool cyclic) override;

    void saveProgress(const Progress& progress) override;
    void dropProgress(StreamId stream) override;
    std::uint64_t saveError(const ErrorEntry& entry) override { return m_bookkeeping.saveError(entry); }
    void addErrorChunk(std::uint64_t number, const Chunk& chunk) override {
        m_bookkeeping.addErrorChunk(number, chunk);
    }
    ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index) override {
        return m_bookkeeping.errorChunk(number, index);
    }
    void deleteError(std::uint64_t number) override { m_bookkeeping.deleteError(number); }

    void addToOutbox(const std::string& queue, const Chunk& chunk) override { m_outbox.add(queue, chunk); }
    std::map<std::string, std::uint64_t> outboxes() override { return m_outbox.lastNumbers(); }
    std::optional<OutboxEntry> outboxEntry(const std::string& queue, std::uint64_t from) override {
        return m_outbox.entry(queue, from);
    }
    void clearOutbox(const std::string& queue, std::uint64_t through) override { m_outbox.clear(queue, through); }

    StoredRow currentRow(const RowChange& change) override;
    [[nodiscard]] std::uint64_t conflictCount() const override { return m_conflictCount; }
    std::vector<ResolvedConflict> conflicts(std::optional<std::uint64_t> before) override {
        return m_conflicts.page(before);
    }
    void clearConflicts(std::uint64_t through) override;

private:
    /// The writer and conflict resolver for one origin's rows of one shape.
    struct TableApplier {
        TableApplier(SqliteTarget& target, const TableShape& shape);

        TableWriter writer;
        ConflictResolver resolver;
    };

    TableApplier& writerFor(const TableShape& shape);
    ChangeOrigin author() {
        return {m_stream.origin, m_stream.capture, m_apply.originColumn, m_context.followers[m_stream.origin],
                m_conflictContext.consent};
    }
    SchemaWriter schemaWriter() { return {m_shared, author()}; }
    std::int64_t pragma(const std::string& text);
    std::int64_t schemaVersion() { return pragma("PRAGMA main.schema_version"); }
    bool wentBack();
    bool gather(TableApplier& applier, const RowChange& change, WriteMode writeMode);
    /// Writes the inserts that have been put off for one table, or for all.
    void flush(const std::string* table = nullptr);
    std::optional<Notice> write(const RowChange& change, WriteMode writeMode);
    void write(const SchemaChange& change, WriteMode writeMode);
    Conflict conflictOf(const Error& error, const std::string& table);
    void forgetWriters();
    void prepareForSchemaChange();
    std::optional<Conflict> placeRowsSetAside();

    TargetConnection m_connection;
    sql::Database& m_database = m_connection.database();
    ApplySpec m_apply;
    TargetContext m_context;
    /// The user's setting. During a rebuild m_apply allows them anyway.
    bool m_allowsDuplicates = m_apply.allowDuplicateRows;
    WriterContext m_shared{m_database};
    Refiller m_refiller{m_shared};
    std::vector<RowidStates::OwnedTable> m_renumbering; ///< What tablesToRenumber() has named since the last begin().
    Bookkeeping m_bookkeeping{m_database};
    ConflictTables m_conflicts{m_database, m_apply.name};
    Outbox m_outbox{m_database, m_apply.name};
    std::map<std::string, SqlHandler> m_handlers; ///< By their SQL.
    /// The data_version at which the file was last found not to be behind m_committed.
    std::int64_t m_dataVersion = -1;
    std::map<StreamId, Scn> m_committed;
    std::map<StreamId, Scn> m_saved; ///< The positions that the open transaction has saved.
    std::uint64_t m_conflictCount = 0;
    std::optional<JournalWriter> m_journal;
    ConflictContext m_conflictContext;
    StreamInfo m_stream;
    std::int64_t m_schemaVersion = -1; ///< The schema version that the writers were made for.
    std::map<std::pair<StreamId, std::uint64_t>, TableApplier> m_writers;
    std::map<TableApplier*, WriteMode> m_unsettled; ///< The writers with rows set aside.
    bool m_sets = false;
    std::vector<TableApplier*> m_gathering; ///< The writers that may have inserts to flush.
};

/// Reads an apply's state from a file that may not exist, without changing anything. Any thread may call it.
ApplyState peekApplyState(const std::filesystem::path& file, const std::string& apply);

} // namespace redoweave::sqlite
