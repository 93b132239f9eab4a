#pragma once

#include "engine/backends/postgres/Connection.h"

#include <set>

namespace redoweave::postgres {

/// Remembers which of a target's tables have been compared with their origins, and notices when anyone but an apply
/// writes to one. So the last step of a cut-over need not read the others again. It keeps a statement-level trigger on
/// each table, and its records in `_redoweave_verified`. Used on the connection's thread, outside any transaction. The
/// connection must outlive it. Throws Error.
class WriteWatch {
public:
    explicit WriteWatch(Connection& connection) : m_connection(connection) {}

    /// Returns whether the table has been verified under `basis` and left alone since. If not, begins to watch it anew.
    bool isVerifiedOrWatch(Oid table, const std::string& basis);
    /// The table must have been compared since isVerifiedOrWatch(). One that cannot be watched stays unverified.
    void noteVerified(Oid table);
    [[nodiscard]] bool wasVerified(Oid table) const { return m_verified.contains(table); }
    /// Removes the triggers and the records.
    void end();

private:
    void install();
    std::string stateOf(Oid table, const std::string& basis);

    Connection& m_connection;
    bool m_installed = false;
    std::set<Oid> m_verified;             ///< Before this object was made.
    std::map<Oid, std::string> m_watched; ///< Each with its stateOf() when the watch began.
};

} // namespace redoweave::postgres
