#pragma once

#include "engine/database/postgres/target/TableWriter.h"

#include <unordered_map>

namespace redoweave::postgres {

/// Gathers one table's changes, to write them as sets: first the inserts by COPY, then the updates and the deletes from
/// arrays. Where that order could matter, it writes what it has before it takes more.
///
/// It knows nothing of conflicts. Any refusal or wrong count throws notices::setRefused, and all is then to be done
/// again row by row.
class Batch {
public:
    Batch(Connection& connection, TableWriter& writer)
        : m_connection(connection), m_writer(writer), m_sql(writer.sql()) {}

    /// Returns false, having taken nothing, for a change that has to be written by itself.
    bool add(const RowChange& change, Treatment treatment);
    /// The server works on the last set while more is gathered. The connection's next use may throw its refusal.
    void flush();
    /// Of what it holds.
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }

private:
    using Verb = TableSql::Verb;
    using Requests = std::vector<Request>;

    bool addInsert(const Row& row, Treatment treatment);
    bool addChange(const RowChange& change);
    /// What tells a row from the others: its key's texts, or those of all its values.
    [[nodiscard]] std::string identityOf(const Row& before, const Row& after) const;
    bool fold(Request& first, Request& second) const;
    void keep(Requests& requests, Request request);
    void writeSet(Verb verb, const Uses& uses, const std::vector<const Request*>& set);
    void writeRow(Verb verb, const Request& request);
    void write(Verb verb, Requests& requests);

    Connection& m_connection;
    TableWriter& m_writer;
    TableSql& m_sql;
    std::string m_copy;
    Requests m_inserts; ///< Where COPY is not allowed.
    Requests m_merges;
    Requests m_updates;
    Requests m_deletes;
    /// The rows that those two touch, each with its place among the updates if a further one can be folded into that.
    std::unordered_map<std::string, std::optional<std::size_t>> m_touched;
    bool m_freesUnique = false;
    std::size_t m_bytes = 0;
    std::string m_text;
};

} // namespace redoweave::postgres
