#pragma once

#include "engine/backends/postgres/target/Bookkeeping.h"
#include "engine/backends/postgres/target/TableDdl.h"

namespace redoweave::postgres {

/// Applies one origin's schema changes. A change that is already made is no error, since another origin may have made
/// it. No row that may be another origin's is ever deleted. Where several origins write a table, a column is renamed
/// with the first that does so, and dropped with the last. Used by the apply's thread, in an open transaction. What the
/// Context refers to must outlive it.
class SchemaWriter {
public:
    /// A rebuilt table whose final types and constraints wait until the origin's transaction ends.
    struct PendingRebuild {
        SchemaChange change;
        std::map<std::string, std::string> types;
    };

    struct Context {
        Connection& connection;
        Bookkeeping& bookkeeping;
        Prerequisites& prerequisites;
        const ApplySpec& apply;
        const StreamInfo& stream;
        const std::set<std::string>& followers; ///< The other origins that apply this origin's changes too.
        bool consent = false;                   ///< As in TransactionTerms.
        bool captured = false;                  ///< The node has captures, which are told what is done.
        std::vector<PendingRebuild>& rebuilds;
        std::vector<Notice>& remarks; ///< Of the open transaction.
        bool nativeTypes = false;     ///< SQLite's new columns get the native types that they declare.
        bool cyclic = false;          ///< As in TransactionTerms.

        [[nodiscard]] TableDdl ddlFor(const SchemaObject& of) const {
            return {connection, prerequisites, apply, of, nativeTypes, cyclic};
        }
    };

    explicit SchemaWriter(const Context& context) : m_context(context), m_connection(context.connection) {}

    /// Returns whether it created a table. This and the other changes throw Error where they fail, having changed
    /// nothing.
    bool write(const SchemaChange& change, WriteMode writeMode);
    /// Gives the rebuilt tables their constraints, once their rows have changed. With a name, only that one.
    void finishRebuilds(const std::string* table = nullptr);
    void truncate(const TableShape& table);
    void retype(const TableShape& table, const std::string& column, const std::string& type);
    /// Readies a table, which now exists, for its copy. Returns whether it has rows that may be the origin's.
    bool beginCopyOf(const SchemaObject& table, bool replace);
    /// The table's rows that may be the origin's, as "FROM ... WHERE ...".
    std::string originsRows(const std::string& table);
    void empty(const std::string& table); ///< Deletes originsRows().
    /// Tells the node's captures what has become of a table. `before` is its earlier OID, or 0 for a new table.
    void announce(Oid before, const std::string& table);

private:
    [[nodiscard]] TableOwners::TableSource sourceOf(const std::string& originName) const;
    bool create(const SchemaObject& table);
    void drop(const SchemaChange& change);
    void alter(const SchemaChange& change);
    void rename(const SchemaChange& change);
    bool moveOriginsRows(const SchemaChange& change);
    void copyRows(const std::string& rows, const std::string& from, const std::string& to);
    void dropColumn(TableDdl& table, TableOwners& owners, const std::string& column);
    void renameColumn(TableDdl& table, TableOwners& owners, const std::string& from, const std::string& to);
    void redefine(TableDdl& table, const SchemaObject& object, const Column& before, const Column& after, bool alone);
    void requireOnlySource(const TableOwners& owners, const std::string& table, const std::string& originName) const;
    void requireUnshared(const TableOwners& owners, const std::string& table, bool withFollowers) const;
    void setForOrigin(const TableDdl& table, const std::string& column, const std::string& value);

    Context m_context;
    Connection& m_connection;
};

} // namespace redoweave::postgres
