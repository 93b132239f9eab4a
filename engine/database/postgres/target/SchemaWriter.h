#pragma once

#include "engine/database/postgres/target/Bookkeeping.h"
#include "engine/database/postgres/target/Definer.h"

namespace redoweave::postgres {

/// Applies one origin's schema changes. A change that is already made is no error, since another origin may have made
/// it. No row that may be another origin's is ever deleted. Where several fill a table, a column is renamed with the
/// first that does so, and dropped with the last.
class SchemaWriter {
public:
    /// A rebuilt table that is loose until the origin's transaction ends.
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
        const std::set<std::string>& followers; ///< The other origins that apply its changes too.
        bool consent = false;                   ///< As in Terms.
        bool captured = false;                  ///< The node has captures, which are told what is done.
        std::vector<PendingRebuild>& rebuilds;
        std::vector<Notice>& remarks; ///< Of the open transaction.
    };

    explicit SchemaWriter(const Context& context) : m_context(context), m_connection(context.connection) {}

    /// Each throws Error, having changed nothing, where the change cannot be made. write() returns whether it created a
    /// table.
    bool write(const SchemaChange& change, Treatment treatment);
    /// Gives the rebuilt tables their constraints, once their rows have changed. With a name, only that one.
    void finishRebuilds(const std::string* table = nullptr);
    void truncate(const TableShape& table);
    void retype(const TableShape& table, const std::string& column, const std::string& type);
    /// Readies a table, which now exists, for its copy. Returns whether it has rows that may be the origin's.
    bool beginCopyOf(const SchemaObject& table, bool replace);
    /// Its rows that may be the origin's, as "FROM ... WHERE ...".
    std::string originsRows(const std::string& table);
    void empty(const std::string& table);
    /// Tells the node's captures what has become of a table.
    void announce(Oid before, const std::string& table);

private:
    [[nodiscard]] Fillers::Source sourceOf(const std::string& originName) const;
    Definer definerOf(const SchemaObject& object) {
        return {m_connection, m_context.prerequisites, m_context.apply, object};
    }
    bool create(const SchemaObject& table);
    void reclaim(const SchemaObject& table);
    void drop(const SchemaChange& change);
    void alter(const SchemaChange& change);
    void rename(const SchemaChange& change);
    bool moveOriginsRows(const SchemaChange& change);
    void copyRows(const std::string& rows, const std::string& from, const std::string& to);
    void dropColumn(Definer& table, Fillers& fillers, const std::string& column);
    void renameColumn(Definer& table, Fillers& fillers, const std::string& from, const std::string& to);
    void redefine(Definer& table, const SchemaObject& object, const Column& before, const Column& after, bool alone);
    void requireOnlySource(const Fillers& fillers, const std::string& table, const std::string& originName) const;
    void requireUnshared(const Fillers& fillers, const std::string& table, bool withFollowers) const;
    void setForOrigin(const Definer& table, const std::string& column, const std::string& value);

    Context m_context;
    Connection& m_connection;
};

} // namespace redoweave::postgres
