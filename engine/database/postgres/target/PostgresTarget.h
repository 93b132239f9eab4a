#pragma once

#include "engine/database/Resolver.h"
#include "engine/database/postgres/target/Batch.h"
#include "engine/database/postgres/target/Records.h"
#include "engine/database/postgres/target/Refiller.h"

namespace redoweave::postgres {

/// Applies to a PostgreSQL database as a replica: triggers and foreign keys are silent, since their effects are among
/// the captured rows.
class PostgresTarget final : public Target {
public:
    PostgresTarget(const std::string& address, ApplySpec apply, TargetContext context);

    Ledger ledger() override;
    bool replaced() override;

    void allowSets() override { m_sets = true; }
    void writeSets() override { flush(); }
    void begin(const StreamInfo& stream, const TransactionHeader& provenance) override;
    void commit() override;
    void rollback() override;

    void beginTransaction(Terms terms) override;
    std::optional<Conflict> execute(const Lcr& lcr, Treatment treatment) override;
    std::optional<Conflict> handle(const HandlerCall& call) override;
    std::optional<Conflict> endTransaction() override;
    std::optional<Conflict> beginRefill(const Refill& refill) override;
    std::optional<Conflict> removeTable(const Outdated& table) override;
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
    /// All that writes one origin's rows of one shape.
    struct Pen {
        Pen(PostgresTarget& target, const TableShape& shape);

        TableWriter writer;
        Resolver resolver;
        Batch batch;
        std::vector<bool> typed; ///< The columns whose types a copy no longer chooses by their values.
    };

    Pen& penFor(const TableShape& shape);
    SchemaWriter::Context schemaContext();
    SchemaWriter schemaWriter() { return SchemaWriter(schemaContext()); }
    /// Runs `work` with no statement left that knows the old definitions.
    std::optional<Conflict> changeSchema(const std::string& table, const std::function<void()>& work);
    std::optional<Conflict> placeRowsSetAside();
    std::optional<Notice> write(const RowChange& change, Treatment treatment);
    void write(const SchemaChange& change, Treatment treatment);
    bool retypeFor(Pen& pen, const RowChange& change);
    Conflict conflictOf(const Error& error, const std::string& table);
    /// Sends what has been gathered. flush() also waits until the server has accepted it.
    void send();
    void flush();
    void forgetPens();

    ApplySpec m_apply;
    TargetContext m_context;
    Connection m_connection;
    Prerequisites m_prerequisites;
    Bookkeeping m_bookkeeping{m_connection};
    ConflictTables m_conflicts{m_connection, m_apply.name};
    Outbox m_outbox{m_connection, m_apply.name};
    std::uint64_t m_conflictCount = 0;
    std::map<StreamId, std::string> m_committed; ///< The records of progress that this apply has read or written.
    std::map<StreamId, std::string> m_saved;     ///< The same, in the open transaction.

    bool m_allowsDuplicates = m_apply.allowDuplicateRows; ///< As the user has it. A rebuild allows them meanwhile.
    std::vector<SchemaWriter::PendingRebuild> m_rebuilds;
    Refiller m_refiller;
    std::vector<Notice> m_remarks; ///< Of the open transaction. They become events when it commits.
    bool m_forgotConflicts = false;

    StreamInfo m_stream;
    Terms m_terms;
    bool m_sets = false;
    std::map<std::pair<StreamId, std::uint64_t>, Pen> m_pens;
    std::map<Oid, std::string> m_versions; ///< Of the tables, when the pens were made.
    std::map<Oid, Pen*> m_gathering;       ///< By table, those whose batches may hold something.
    std::size_t m_gathered = 0;
    std::map<Pen*, Treatment> m_unsettled;          ///< Those with rows set aside.
    std::map<std::string, std::int64_t> m_counters; ///< By table, to be set with the commit.
};

/// Reads a ledger without changing anything.
Ledger peekLedger(const std::string& address, const std::string& apply);

} // namespace redoweave::postgres
