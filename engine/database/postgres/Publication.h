#pragma once

#include "engine/database/postgres/Footprint.h"
#include "engine/database/postgres/Table.h"

#include <set>

namespace redoweave::postgres {

/// Which tables a capture takes, and what it may do to them.
struct Selection {
    std::function<bool(const Table&)> wants;
    bool setReplicaIdentity = false;
    bool allOldValues = true;

    /// Whether it sets REPLICA IDENTITY FULL on this one.
    [[nodiscard]] bool widens(const Table& table, const Leaf& leaf, int serverVersion) const;
    /// Whether all of the table's updates and deletes can be published, once it has done so.
    [[nodiscard]] bool identifies(const Table& table, int serverVersion) const;
};

/// Keeps a capture's publications in step with its tables. The server refuses the updates and deletes of a published
/// table that has no replica identity, so such a table is never in one.
///
/// The identities that it has changed are listed in the publication's comment, by the same transaction.
class Publication {
public:
    Publication(Connection& connection, const Footprint& footprint)
        : m_connection(connection), m_footprint(footprint) {}

    [[nodiscard]] bool exists();
    void create();
    /// Returns whether it changed anything. Throws notices::noReplicaIdentity after it has done all else.
    bool reconcile(const Tables& tables, const Selection& selection);
    /// Whether applications have a table for tags, as of the last reconcile().
    [[nodiscard]] bool hasTags() const { return m_hasTags; }
    void drop();

    /// For an apply, in its transaction: has the captures of its node see what it writes to these tables of its own.
    static void shareWithCaptures(Connection& connection, const std::vector<std::string>& ownTables);
    /// The same for a table that it has created.
    static void shareWithCaptures(Connection& connection, const Table& table);

private:
    bool reconcile(const Table& table, const Selection& selection, const std::set<Oid>& members);
    bool publishTags();

    Connection& m_connection;
    const Footprint& m_footprint;
    bool m_hasTags = false;
};

} // namespace redoweave::postgres
