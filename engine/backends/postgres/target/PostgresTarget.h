#pragma once

#include "engine/backends/postgres/target/Refiller.h"
#include "engine/backends/postgres/target/SetWriter.h"
#include "engine/backends/postgres/target/UnquotedNames.h"

namespace redoweave::postgres {

/// The Target for PostgreSQL. It writes with session_replication_role = replica, so triggers and foreign keys are
/// silent: their effects are among the captured rows. Rows and progress commit together, and a commit waits for the
/// disk, so a crash neither loses nor repeats a transaction. Used by the apply's thread.
class PostgresTarget final : public Target {
public:
    PostgresTarget(const std::string& address, ApplySpec apply, TargetContext context);

    ApplyStore& store() override { return m_bookkeeping; }
    bool replaced() override;

    bool begin(const StreamInfo& stream, const TransactionHeader& provenance) override;
    void beginTransaction(const TransactionTerms& terms) override;
    std::vector<Notice> commit() override;
    void rollback() override;

    std::unique_ptr<RowWriter> writerFor(const TableShape& shape) override;
    [[nodiscard]] bool needsWriter(const RowChange& change) const override;
    void truncate(const TableShape& shape) override { schemaWriter().truncate(metShape(m_connection, shape)); }
    void write(const CounterChange& change) override;
    [[nodiscard]] bool defersCounters() const override { return true; }
    std::optional<Conflict> handle(const HandlerCall& call) override;
    Conflict conflictOf(const Error& error, const std::string& table) override;

    [[nodiscard]] bool takesSets() const override { return true; }
    bool writeSets() override;
    bool awaitSets() override;

    void write(const SchemaChange& incoming, WriteMode writeMode) override;
    void finishRebuilds() override;
    std::optional<Conflict> beginRefill(const Refill& refill) override;
    void removeTable(const OutdatedTable& table) override;
    void endCopy() override;
    std::vector<std::string> takeStaleTables() override { return std::exchange(m_stale, {}); }
    [[nodiscard]] std::optional<std::string> tableInRebuild() const override;

private:
    class Writer;

    [[nodiscard]] bool choosesNativeTypes() const;
    SchemaWriter::Context schemaContext();
    SchemaWriter schemaWriter() { return SchemaWriter(schemaContext()); }
    /// Sends the gathered sets. flush() also waits until the server has accepted them. Both may throw setRefused.
    void send();
    void flush();

    ApplySpec m_apply;
    TargetContext m_context;
    Connection m_connection;
    Prerequisites m_prerequisites;
    Bookkeeping m_bookkeeping{m_connection, m_apply.name};

    bool m_allowsDuplicates = m_apply.allowDuplicateRows; ///< As configured. A rebuild overrides m_apply's.
    std::vector<SchemaWriter::PendingRebuild> m_rebuilds;
    Refiller m_refiller;
    std::vector<Notice> m_remarks; ///< Of the open transaction. They become events when it commits.

    StreamInfo m_stream;
    TransactionTerms m_terms;
    std::vector<std::string> m_stale;
    std::map<Oid, std::string> m_versions; ///< TableSql::versionsOf() the tables, when their writers were made.
    std::map<Oid, SetWriter*> m_gathering; ///< By table, the set writer that may hold changes.
    std::size_t m_gathered = 0;
    std::map<std::string, std::int64_t> m_counters; ///< Identity values by table, to be set at the commit.
};

/// Reads an apply's stored state over a connection of its own, and changes nothing. Blocks for a limited time.
ApplyState peekApplyState(const std::string& address, const std::string& apply);

} // namespace redoweave::postgres
