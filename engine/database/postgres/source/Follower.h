#pragma once

#include "engine/database/postgres/source/Differences.h"

#include <set>

namespace redoweave::postgres {

/// Works out schema changes, of which the log says nothing, and their places among the rows.
///
/// It holds the tables as the stream has described them so far, and is shown the catalog as it is at the end of a
/// stretch of the log. What only permits more comes at once, a change of columns where the log first shows it, and the
/// rest at the end. Where the rows that were there cannot be known, the table *leaps*: it takes its last definition,
/// its changes in this stretch are passed over, and the targets fill it anew.
class Follower {
public:
    using Changes = std::vector<SchemaChange>;

    /// The catalog, no older than anything that will be read under it.
    struct Horizon {
        Tables tables;
        std::set<Oid> taken;   ///< Those that are published for the capture.
        std::set<Oid> applied; ///< Those that an apply of this node was the last to change.
        Lsn position = 0;      ///< After all changes that it shows.
    };

    explicit Follower(Tables known) : m_known(std::move(known)) { changed(); }

    [[nodiscard]] const Tables& known() const { return m_known; }
    /// Grows with each change of those.
    [[nodiscard]] std::uint64_t generation() const { return m_generation; }
    /// The known table that has this leaf, or null.
    [[nodiscard]] const Table* tableOf(Oid leaf) const;

    Changes begin(Horizon horizon);
    /// Gives a table the columns that the log shows for one of its leaves.
    Changes fit(Oid table, const RelationMessage& relation);
    Changes leap(Oid table);
    /// Whether a leap would make up for a table's changes in the transaction that commits there.
    [[nodiscard]] bool canLeap(Oid table, Lsn commit) const {
        return commit < m_horizon.position && m_horizon.taken.contains(table);
    }
    /// Takes what an apply has made of a table, which is nothing where it dropped it.
    Changes adopt(Oid oid, std::optional<Table> table, bool created);
    /// Call it where the log has been read up to the horizon.
    Changes settle();
    /// After a gap that all targets are told of, a table's new place in the publication means no further one.
    void forgiveMemberships(const Tables& tables);

private:
    Changes become(Table& known, Table next, Rows rows, bool asked = false);
    Changes create(const Table& table, bool hasRows);
    void changed();

    Tables m_known;
    Horizon m_horizon;
    std::map<Oid, Oid> m_roots;
    std::uint64_t m_generation = 0;
    bool m_settled = true;
};

/// Whether two tables differ in nothing that a target would be told.
bool sameTable(const Table& left, const Table& right);

} // namespace redoweave::postgres
