#pragma once

#include "engine/backends/postgres/CatalogTable.h"
#include "engine/backends/postgres/SlotResources.h"

#include <set>

namespace redoweave::postgres {

/// Why REPLICA IDENTITY FULL would make the application's updates and deletes fail. Nothing where it would not.
std::optional<Notice> obstacleToFull(const CatalogTable& table, const Leaf& leaf);

/// Which tables a capture replicates, and what it may do to their replica identities.
struct TableSelection {
    std::function<bool(const CatalogTable&)> wants;
    bool setReplicaIdentity = false;
    bool allOldValues = true;
    bool cyclic = false; ///< The capture's node is on a replication cycle, so it cannot do without old values.

    /// Whether the capture is to set REPLICA IDENTITY FULL on `leaf`.
    [[nodiscard]] bool setsFull(const CatalogTable& table, const Leaf& leaf) const;
    /// Why the table cannot be published, even after FULL has been set where allowed. Nothing where it can.
    [[nodiscard]] std::optional<Notice> obstacleTo(const CatalogTable& table) const;
};

/// Keeps a capture's publications in step with its tables. The server refuses the updates and deletes of a published
/// table that has no replica identity, so such a table is never published. The connection and the resources must
/// outlive this object, which is used on the connection's thread and, but for shareWithCaptures(), outside any
/// transaction.
class Publication {
public:
    Publication(Connection& connection, const SlotResources& resources)
        : m_connection(connection), m_resources(resources) {}

    [[nodiscard]] bool exists();
    void create();
    /// Publishes the wanted tables, sets their identities and takes the others out. Returns whether it changed
    /// anything: then call it again with a fresh catalog. Throws a wanted table's obstacle, or notices::tableInUse,
    /// after doing all else.
    bool reconcile(const CatalogTables& tables, const TableSelection& selection);
    /// Whether applications have a table for tags, as of the last reconcile().
    [[nodiscard]] bool hasTags() const { return m_hasTags; }
    /// Drops both publications, and restores the replica identities that they note. It can be repeated after a failure.
    void drop();

    /// For an apply, in its transaction: adds these bookkeeping tables to the publications of its node's captures.
    static void shareWithCaptures(Connection& connection, const std::vector<std::string>& ownTables);
    /// Likewise for a table that the apply has created, whose replica identity becomes FULL.
    static void shareWithCaptures(Connection& connection, const CatalogTable& table);

private:
    bool reconcile(const CatalogTable& table, const TableSelection& selection, const std::set<Oid>& members);
    bool publishTags();
    void restoreIdentities();

    Connection& m_connection;
    const SlotResources& m_resources;
    bool m_hasTags = false;
};

} // namespace redoweave::postgres
