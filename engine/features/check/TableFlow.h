#pragma once

#include "engine/features/check/CheckParts.h"
#include "engine/features/check/RouteGraph.h"
#include "engine/spi/DatabaseSummary.h"

#include <deque>
#include <set>

namespace redoweave::check {

/// By node. A database that could not be read is absent.
using Summaries = std::map<std::string, DatabaseSummary>;

/// A table, virtual table or view at one point of a TableFlow: in a database, or on arrival at an element.
struct FlowTable {
    SchemaObject object;
    TableShape shape;
    bool keyIsRowid = false;
    bool keyless = false;              ///< Has no key at its origin, and could be given one.
    std::optional<Location> keyLostAt; ///< The rule that dropped its key.
    bool updates = true;               ///< Whether the rules so far let any updates through; likewise `deletes`.
    bool deletes = true;
    std::set<std::size_t> unlogged; ///< The columns of `shape` that updates and deletes may lack.
    bool byIdentity = false;        ///< `unlogged` is due to the replica identity, so only old values are missing.
    bool handled = false;           ///< Rule handlers divert all its rows, so an apply only creates the table.

    [[nodiscard]] const std::string& name() const { return object.name; }
    [[nodiscard]] bool isPlain() const { return object.type == ObjectType::Table; }
    /// The notice for a rule, key or handler that needs an unlogged column.
    [[nodiscard]] Notice needs(std::size_t column, const CaptureSpec& capture) const;
};

/// One source table as it reaches the apply at the end of a leg.
struct TableArrival {
    const Leg* leg = nullptr;
    const FlowTable* source = nullptr; ///< As its origin holds it.
    const FlowTable* table = nullptr;  ///< As the apply's rules leave it, without an origin column.
    const FlowTable* held = nullptr;   ///< As the target holds it, or will.
};

/// Simulates replication on schemas alone: passes the databases' real tables through the rules of every leg, and
/// reports the rules' faults. A target is assumed to hold its own tables and all that reach it, and its captures send
/// those on. The constructor does all the work. The graph must outlive the flow.
class TableFlow {
public:
    TableFlow(const RouteGraph& graph, const Summaries& summaries, Problems& found);
    TableFlow(const TableFlow&) = delete;
    TableFlow& operator=(const TableFlow&) = delete;

    [[nodiscard]] const std::vector<TableArrival>& arrivals() const { return m_arrivals; }
    /// A node's tables by their names in lower case.
    [[nodiscard]] const std::map<std::string, const FlowTable*>& heldAt(const std::string& node) const {
        return m_held.at(node);
    }
    /// Whether every table could be followed. If not, a name that matched nothing may still be right.
    [[nodiscard]] bool complete() const { return m_complete; }

private:
    class Walk;

    std::deque<FlowTable> m_tables;
    std::map<std::string, std::map<std::string, const FlowTable*>> m_held;
    std::vector<TableArrival> m_arrivals;
    bool m_complete = true;
};

/// Checks keys, origin columns, tables that several origins fill, and full-text indexes that leak hidden values.
void checkTables(const RouteGraph& graph, const TableFlow& flow, Problems& found);

/// Checks conflict handlers against their tables and, on a cycle, against the handlers of the opposite direction.
void checkHandlers(const RouteGraph& graph, const TableFlow& flow, Problems& found);

/// Finds the rows that arrive without the rows that they refer to, since rules choose among those. Reads the origins.
void checkReferences(const RouteGraph& graph, const Summaries& summaries, Problems& found);

/// An apply's substitute key for a table, or null.
const std::vector<std::string>* substituteKeyOf(const ApplySpec& apply, const std::string& table);

/// Checks the tables that reach each apply against its `column_types` and its database. May block on a server.
void checkArrivals(const RouteGraph& graph, const TableFlow& flow, const Summaries& summaries, Problems& found);

/// Whether the masks and hashes on a leg hide what they seem to, join, and fit. The origin must be among `summaries`.
void checkMasks(const Topology& topology, const Leg& leg, const Summaries& summaries, Problems& found);

} // namespace redoweave::check
