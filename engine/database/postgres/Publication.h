#pragma once

#include "engine/database/postgres/Footprint.h"
#include "engine/database/postgres/Table.h"

#include <set>

namespace redoweave::postgres {

/// Why REPLICA IDENTITY FULL would make the application's updates and deletes fail. Nothing where it would not.
std::optional<Notice> obstacleToFull(const Table& table, const Leaf& leaf);

/// Which tables a capture takes, and what it may do to them.
struct Selection {
    std::function<bool(const Table&)> wants;
    bool setReplicaIdentity = false;
    bool allOldValues = true;
    bool cyclic = false; ///< Its changes reach a node whose own come back, so it cannot do without old values.

    /// Whether it sets REPLICA IDENTITY FULL on this one.
    [[nodiscard]] bool widens(const Table& table, const Leaf& leaf) const;
    /// Why the table cannot be published, even once it has done so. Nothing where it can.
    [[nodiscard]] std::optional<Notice> obstacleTo(const Table& table) const;
};

/// Keeps a capture's publications in step with its tables. The server refuses the updates and deletes of a published
/// table that has no replica identity, so such a table is never in one.
class Publication {
public:
    Publication(Connection& connection, const Footprint& footprint)
        : m_connection(connection), m_footprint(footprint) {}

    [[nodiscard]] bool exists();
    void create();
    /// Returns whether it changed anything, and is then to be called again with the catalog as it has become. Throws
    /// the obstacle to a wanted table, or notices::tableInUse, after it has done all else.
    bool reconcile(const Tables& tables, const Selection& selection);
    /// Whether applications have a table for tags, as of the last reconcile().
    [[nodiscard]] bool hasTags() const { return m_hasTags; }
    /// Also puts back the identities that it has changed. After a failure, it can be called again.
    void drop();

    /// For an apply, in its transaction: has the captures of its node see what it writes to these tables of its own.
    static void shareWithCaptures(Connection& connection, const std::vector<std::string>& ownTables);
    /// The same for a table that it has created.
    static void shareWithCaptures(Connection& connection, const Table& table);

private:
    bool reconcile(const Table& table, const Selection& selection, const std::set<Oid>& members);
    bool publishTags();
    void restoreIdentities();

    Connection& m_connection;
    const Footprint& m_footprint;
    bool m_hasTags = false;
};

} // namespace redoweave::postgres
