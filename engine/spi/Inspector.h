#pragma once

#include "engine/api/EnteredValue.h"
#include "engine/spi/Backend.h"
#include "engine/spi/Coercion.h"
#include "engine/spi/ColumnContents.h"
#include "engine/spi/DatabaseSummary.h"
#include "engine/spi/SqlRenderer.h"
#include "engine/topology/Problem.h"

namespace redoweave {

/// A database as Inspector::examine() finds it.
struct ExaminedDatabase {
    DatabaseSummary summary;
    // The rest is for servers.
    std::string identity; ///< As Backend::identify() gives it.
    std::string id;       ///< Equal for two nodes on the same database, by whatever address.
    std::string version;
    bool encrypted = false;
};

/// A query for the rows of a table that have given values in given columns.
struct RowLookUp {
    static constexpr int mostRows = 20;

    const TableShape& table;                                  ///< As probe() gave it.
    std::vector<std::pair<std::size_t, EnteredValue>> values; ///< By column.
    std::function<void(const Row&)> visit;
};

/// A foreign key.
struct Reference {
    std::string table;
    std::vector<std::string> columns;
    std::string parent;
    std::vector<std::string> parentColumns;
};

class CutOverTarget;
class TablePreview;
struct DraftTerms;

/// All that a back end does with a database besides capturing from it and applying to it. An inspector has no state, so
/// any thread may call it. `location` is a Topology::locationOf(). Functions that reach a database open a connection of
/// their own, block, and throw Error; `checkInterrupt` is called while they wait, and may throw. The defaults are those
/// of a back end that has nothing to inspect.
class Inspector {
public:
    using CheckInterrupt = std::function<void()>;
    /// The bytes of log that are retained for the capture with this state folder. Nothing if that is unknown.
    using LogMeter = std::function<std::optional<std::uint64_t>(const std::filesystem::path& folder)>;

    virtual ~Inspector() = default;

    /// Reads the schema without changing anything.
    [[nodiscard]] virtual DatabaseSummary probe(const std::string& /*location*/) const { return {}; }
    /// Reports what the node's captures and applies lack there. Gives nothing, and does not throw, if it cannot look.
    virtual std::optional<ExaminedDatabase> examine(const Topology& /*topology*/, const NodeSpec& /*node*/,
                                                    const std::string& /*location*/, Problems& /*found*/) const {
        return {};
    }
    /// Reports what keeps an apply from creating or writing these tables. `location` is empty at another site.
    virtual void checkTables(const std::string& /*location*/, const ApplySpec& /*apply*/,
                             const std::vector<SchemaObject>& /*tables*/, Problems& /*found*/) const {}
    /// The fault of an SQL handler's syntax or parameters. Needs no database, since the tables may not exist yet.
    [[nodiscard]] virtual std::optional<Notice> faultOfHandler(const std::string& handler) const;

    /// Adds the rows of the wanted tables to `sink` as inserts. It holds up no writer. Returns false if it gave up, or
    /// could not go on since a file has changed under it.
    virtual bool scan(const std::string& /*location*/, const std::function<bool(const SchemaObject&)>& /*isWanted*/,
                      ChangeSink& /*sink*/, const std::function<bool()>& /*giveUp*/) const {
        return true;
    }
    virtual void lookUpRows(const std::string& /*location*/, const RowLookUp& /*lookUp*/) const {}
    /// `literals` must outlive the renderer. `level` selects the old values that a condition tests.
    virtual std::unique_ptr<SqlRenderer> renderer(SqlLiterals& /*literals*/, LogLevel /*level*/) const { return {}; }
    /// Does Coercer::coerce() for the coercions of this back end's own columns, and gives nothing for others.
    virtual std::optional<Value> coerce(Coercion /*coercion*/, const Value& /*value*/, std::string& /*bytes*/) const {
        return {};
    }

    /// Required with Capabilities::retainsLog. The meter keeps its connections, is for one thread and never throws.
    /// With `mends`, it also undoes what a capture has set up, where that has come to make the application's writes
    /// fail.
    [[nodiscard]] virtual LogMeter logMeter(bool /*mends*/, const CheckInterrupt& /*checkInterrupt*/) const {
        return {};
    }
    /// Removes from its server what the capture with this state folder has abandoned, and with `all` also what it uses.
    /// Returns whether there was anything.
    virtual bool removeAdditions(const std::filesystem::path& /*folder*/, bool /*all*/,
                                 const CheckInterrupt& /*checkInterrupt*/) const {
        return false;
    }
    /// Drops the tables and other objects that applies and cut-overs have put in a database for their own use.
    virtual void removeBookkeeping(const std::string& /*location*/) const {}

    /// All that an application has defined: tables, then indexes, constraints, views and triggers. A server gives only
    /// the names of all but its tables.
    [[nodiscard]] virtual std::vector<SchemaObject> definitions(const std::string& /*location*/) const { return {}; }
    /// The indexes and constraints that a copy sends, where definitions() has only their names or nothing.
    [[nodiscard]] virtual std::vector<SchemaObject> nativeIndexes(const std::string& /*location*/) const { return {}; }
    [[nodiscard]] virtual std::vector<Reference> references(const std::string& /*location*/) const { return {}; }
    /// Required of a back end that can be a target.
    [[nodiscard]] virtual std::unique_ptr<TablePreview> previewOf(const SchemaObject& table,
                                                                  const DraftTerms& terms) const;
    /// By table, the highest key that the database has given out, where it remembers that.
    [[nodiscard]] virtual std::map<std::string, std::int64_t> counters(const std::string& /*location*/) const {
        return {};
    }
    /// Required of a back end whose columns can hold any value. It reads the whole column.
    [[nodiscard]] virtual ColumnContents contentsOf(const std::string& /*location*/, const std::string& /*table*/,
                                                    const std::string& /*column*/) const {
        return {};
    }
    /// Names the sessions that have written and not yet committed, where the database shows them.
    [[nodiscard]] virtual std::vector<std::string> openWriters(const std::string& /*location*/) const { return {}; }
    /// Required of a back end that can be a target.
    [[nodiscard]] virtual std::unique_ptr<CutOverTarget>
    cutOverTarget(const std::string& location, const ApplySpec& apply, const CheckInterrupt& checkInterrupt) const;

    /// Returns a function that tells whether one of our reads blocks another session's exclusive lock, such as an ALTER
    /// TABLE's, behind which all others would queue. It connects at its first call. Null if reads block nobody.
    [[nodiscard]] virtual std::function<bool()> lockWaitCheck(const std::string& /*location*/,
                                                              const CheckInterrupt& /*checkInterrupt*/) const {
        return {};
    }
    /// Waits for the transactions that are writing now to end, and returns whether they did in time. Taking a snapshot
    /// may wait for them too, but holds up the capture meanwhile.
    [[nodiscard]] virtual bool awaitOpenWriters(const std::string& /*location*/, Duration /*patience*/,
                                                const CheckInterrupt& /*checkInterrupt*/) const {
        return true;
    }

protected:
    static bool isHandlerParameter(const std::string& name); ///< `name` begins with its colon.
};

/// A plain Inspector where the back end has none.
const Inspector& inspectorOf(const Backend& backend);

inline const Inspector& inspectorOf(const NodeSpec& node) {
    return inspectorOf(backendOf(node.address));
}

} // namespace redoweave
