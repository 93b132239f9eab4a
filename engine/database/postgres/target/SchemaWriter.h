#pragma once

#include "engine/database/postgres/target/Bookkeeping.h"
#include "engine/database/postgres/target/Definer.h"

namespace redoweave::postgres {

/// Applies one origin's schema changes. A change that is already made is no error, since another origin may have made
/// it. No row that may be another origin's is ever deleted. Where several fill a table, a column is renamed with the
/// first that does so, and dropped with the last.
class SchemaWriter {
public:
    struct Context {
        Connection& connection;
        Bookkeeping& bookkeeping;
        Prerequisites& prerequisites;
        const ApplySpec& apply;
        const StreamInfo& stream;
        const std::set<std::string>& followers; ///< The other origins that apply its changes too.
        bool consent = false;                   ///< As in Terms.
        bool captured = false;                  ///< The node has captures, which are told what is done.
    };

    explicit SchemaWriter(const Context& context) : m_context(context), m_connection(context.connection) {}

    /// Each throws Error, having changed nothing, where the change cannot be made. write() returns whether it created a
    /// table.
    bool write(const SchemaChange& change, Treatment treatment);
    void truncate(const TableShape& table);
    void retype(const TableShape& table, const std::string& column, const std::string& type);
    /// Readies a table, which now exists, for its copy. Returns whether it has rows that may be the origin's.
    bool beginCopyOf(const SchemaObject& table, bool replace);

private:
    [[nodiscard]] Fillers::Source sourceOf(const std::string& originName) const;
    Definer definerOf(const SchemaObject& object) {
        return {m_connection, m_context.prerequisites, m_context.apply, object};
    }
    bool create(const SchemaObject& table);
    void drop(const SchemaObject& table);
    void alter(const SchemaChange& change);
    void rename(const SchemaChange& change);
    void dropColumn(Definer& table, Fillers& fillers, const std::string& column);
    void renameColumn(Definer& table, Fillers& fillers, const std::string& from, const std::string& to);
    void redefine(Definer& table, const SchemaObject& object, const Column& before, const Column& after, bool alone);
    void requireOnlySource(const Fillers& fillers, const std::string& table, const std::string& originName) const;
    void requireUnshared(const Fillers& fillers, const std::string& table, bool withFollowers) const;
    /// Its rows that may be the origin's, as "FROM ... WHERE ...".
    std::string originsRows(const std::string& table);
    void empty(const std::string& table);
    void setForOrigin(const Definer& table, const std::string& column, const std::string& value);
    void announce(Oid before, const std::string& table);

    Context m_context;
    Connection& m_connection;
};

} // namespace redoweave::postgres
