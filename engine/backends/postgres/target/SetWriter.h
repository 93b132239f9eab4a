#pragma once

#include "engine/backends/postgres/target/TableWriter.h"

#include <unordered_map>

namespace redoweave::postgres {

/// Gathers one table's changes, to write them as sets: first the inserts by COPY, then the updates and the deletes from
/// arrays. Where that order could matter, it flushes before it takes more. Used by the apply's thread, in an open
/// transaction. The connection and the writer must outlive it.
///
/// It resolves no conflicts. Any refusal or wrong row count throws notices::setRefused out of the connection's next
/// use, since sets are sent without waiting. PostgresTarget catches it, and reports it as a value.
class SetWriter {
public:
    SetWriter(Connection& connection, TableWriter& writer)
        : m_connection(connection), m_writer(writer), m_sql(writer.sql()) {}

    /// Returns false, having taken nothing, for a change that has to be written by itself.
    bool add(const RowChange& change, WriteMode writeMode);
    /// Sends what has been gathered, without waiting for the last set. The connection's next use may throw its refusal.
    void flush();
    /// The size of the changes that have yet to be sent.
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }

private:
    using Verb = TableSql::Verb;
    using Requests = std::vector<RowRequest>;

    bool addInsert(const RowChange& change, WriteMode writeMode);
    bool addChange(const RowChange& change);
    /// What tells a row from the others: its key's texts, or those of all its values.
    [[nodiscard]] std::string identityOf(const Row& before, const Row& after) const;
    bool fold(RowRequest& first, RowRequest& second) const;
    void keep(Requests& requests, RowRequest request);
    void writeSet(Verb verb, const Uses& uses, const std::vector<const RowRequest*>& set);
    void write(Verb verb, Requests& requests);

    Connection& m_connection;
    TableWriter& m_writer;
    TableSql& m_sql;
    std::string m_copy;
    Requests m_inserts; ///< Where COPY is not allowed.
    Requests m_merges;
    Requests m_updates;
    Requests m_deletes;
    /// By identityOf(), the rows that m_updates and m_deletes touch, each with its index in m_updates if a further
    /// update can be folded into that one.
    std::unordered_map<std::string, std::optional<std::size_t>> m_touched;
    bool m_freesUnique = false; ///< A gathered change may give up a unique value.
    std::size_t m_bytes = 0;
    std::string m_text;
};

} // namespace redoweave::postgres
