#pragma once

#include "engine/check/Findings.h"
#include "engine/check/Network.h"
#include "engine/database/Probe.h"

#include <deque>
#include <set>

namespace redoweave::check {

/// By node. A database that could not be looked at is absent.
using Summaries = std::map<std::string, DatabaseSummary>;

/// A table, a virtual table or a view, as it stands in a database or as it comes to an element.
struct Table {
    SchemaObject object;
    TableShape shape;
    bool keyIsRowid = false;
    bool keyless = false;           ///< It had no key at its origin, and could be given one.
    std::optional<Place> keyLostAt; ///< The rule that dropped its key.
    bool updates = true;            ///< Whether any still come, and likewise the next.
    bool deletes = true;
    std::set<std::size_t> unlogged; ///< The shape's columns that those may come without.
    bool byIdentity = false;        ///< It is PostgreSQL that logs no more of it. New values come all the same.
    bool handled = false;           ///< Handlers take all its rows elsewhere, so that an apply only creates it.

    [[nodiscard]] const std::string& name() const { return object.name; }
    [[nodiscard]] bool isPlain() const { return object.type == ObjectType::Table; }
    /// The complaint about something that needs one of the unlogged columns.
    [[nodiscard]] Notice needs(std::size_t column, const CaptureSpec& capture) const;
};

/// One of a source's tables at the end of a leg.
struct Arrival {
    const Leg* leg = nullptr;
    const Table* source = nullptr; ///< As its origin holds it.
    const Table* table = nullptr;  ///< As the apply's rules leave it, without an origin column.
    const Table* held = nullptr;   ///< As the target holds it, or will.
};

/// Follows the databases' real tables through the rules, and reports what is wrong with those on the way. A target
/// is taken to hold what reaches it besides what it has.
class Flow {
public:
    Flow(const Network& network, const Summaries& summaries, Problems& found);
    Flow(const Flow&) = delete;
    Flow& operator=(const Flow&) = delete;

    [[nodiscard]] const std::vector<Arrival>& arrivals() const { return m_arrivals; }
    /// A node's tables by their names in lower case.
    [[nodiscard]] const std::map<std::string, const Table*>& heldAt(const std::string& node) const {
        return m_held.at(node);
    }
    /// Whether every table could be followed. Otherwise a name that was not met may yet be right.
    [[nodiscard]] bool complete() const { return m_complete; }

private:
    class Walk;

    std::deque<Table> m_tables;
    std::map<std::string, std::map<std::string, const Table*>> m_held;
    std::vector<Arrival> m_arrivals;
    bool m_complete = true;
};

/// Keys, origin columns, and tables that several origins fill.
void checkTables(const Network& network, const Flow& flow, Problems& found);

/// Conflict handlers, beside their tables and beside those of the other side.
void checkHandlers(const Network& network, const Flow& flow, Problems& found);

/// An apply's substitute key for a table, or null.
const std::vector<std::string>* substituteKeyOf(const ApplySpec& apply, const std::string& table);

} // namespace redoweave::check
