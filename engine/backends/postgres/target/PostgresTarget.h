#pragma once

#include "engine/apply/conflicts/ConflictResolver.h"
#include "engine/backends/postgres/target/ApplyRecords.h"
#include "engine/backends/postgres/target/Refiller.h"
#include "engine/backends/postgres/target/SetWriter.h"

namespace redoweave::postgres {

/// The Target for PostgreSQL. It writes with session_replication_role = replica, so triggers and foreign keys are
/// silent: their effects are among the captured rows. Rows and progress commit together, and a commit waits for the
/// disk, so a crash neither loses nor repeats a transaction. Used by the apply's thread.
class PostgresTarget final : public Target {
public:
    PostgresTarget(const std::string& address, ApplySpec apply, TargetContext context);

    ApplyState applyState() override;
    bool replaced() override;

    void allowSets() override { m_sets = true; }
    void writeSets() override { flush(); }
    void begin(const StreamInfo& stream, const TransactionHeader& provenance) override;
    void commit() override;
    void rollback() override;

    void beginTransaction(ConflictContext conflictContext) override;
    std::optional<Conflict> execute(const Lcr& lcr, WriteMode writeMode) override;
    std::optional<Conflict> handle(const HandlerCall& call) override;
    std::optional<Conflict> endTransaction() override;
    std::optional<Conflict> beginRefill(const Refill& refill) override;
    std::optional<Conflict> removeTable(const OutdatedTable& table) override;
    void endCopy() override;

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
    void clearConflicts(std::uint64_t through) override { m_conflictCount = m_conflicts.clear(through); }

private:
    /// The row writer, conflict resolver and set writer for one origin's rows of one shape.
    struct TableApplier {
        TableApplier(PostgresTarget& target, const TableShape& shape);

        TableWriter writer;
        ConflictResolver resolver;
        SetWriter setWriter;
        std::vector<bool> typed; ///< The columns whose types a copy no longer chooses by their values.
    };

    TableApplier& applierFor(const TableShape& shape);
    SchemaWriter::Context schemaContext();
    SchemaWriter schemaWriter() { return SchemaWriter(schemaContext()); }
    /// Runs `work` after discarding the appliers and prepared statements, which know the old definitions.
    std::optional<Conflict> changeSchema(const std::string& table, const std::function<void()>& work);
    std::optional<Conflict> placeRowsSetAside();
    std::optional<Notice> write(const RowChange& change, WriteMode writeMode);
    void write(const SchemaChange& change, WriteMode writeMode);
    bool retypeFor(TableApplier& applier, const RowChange& change);
    Conflict conflictOf(const Error& error, const std::string& table);
    /// Sends the gathered sets. flush() also waits until the server has accepted them.
    void send();
    void flush();
    void forgetAppliers();

    ApplySpec m_apply;
    TargetContext m_context;
    Connection m_connection;
    Prerequisites m_prerequisites;
    Bookkeeping m_bookkeeping{m_connection};
    ConflictTables m_conflicts{m_connection, m_apply.name};
    Outbox m_outbox{m_connection, m_apply.name};
    std::uint64_t m_conflictCount = 0;
    std::map<StreamId, std::string> m_committed; ///< The records of progress that this apply has read or written.
    std::map<StreamId, std::string> m_saved;     ///< m_committed as the open transaction has changed it.

    bool m_allowsDuplicates = m_apply.allowDuplicateRows; ///< As configured. A rebuild overrides m_apply's.
    std::vector<SchemaWriter::PendingRebuild> m_rebuilds;
    Refiller m_refiller;
    std::vector<Notice> m_remarks; ///< Of the open transaction. They become events when it commits.
    bool m_forgotConflicts = false;

    StreamInfo m_stream;
    ConflictContext m_conflictContext;
    bool m_sets = false;
    std::map<std::pair<StreamId, std::uint64_t>, TableApplier> m_appliers;
    std::map<Oid, std::string> m_versions;    ///< TableSql::versionsOf() the tables, when their appliers were made.
    std::map<Oid, TableApplier*> m_gathering; ///< By table, the applier whose set writer may hold changes.
    std::size_t m_gathered = 0;
    std::map<TableApplier*, WriteMode> m_unsettled; ///< The appliers that have rows set aside.
    std::map<std::string, std::int64_t> m_counters; ///< Identity values by table, to be set at the commit.
};

/// Reads an apply's stored state over a connection of its own, and changes nothing. Blocks for a limited time.
ApplyState peekApplyState(const std::string& address, const std::string& apply);

} // namespace redoweave::postgres
