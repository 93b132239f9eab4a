#pragma once

#include "engine/backends/postgres/Connection.h"

/// Changes tables' replica identities, and remembers what they were. The functions block on the connection.
///
/// Each identity that is set to FULL is noted in the comment of the publication that needs it, by the same transaction.
/// So it can be restored from the server's own records, whatever has become of the state folder.
namespace redoweave::postgres {

/// SQL: whether publication `p` is a capture's publication of tables, which this role may alter.
inline constexpr const char* isOurPublication =
    R"((p.pubname LIKE 'redoweave\_%' AND p.pubupdate AND pg_has_role(p.pubowner, 'USAGE')))";

/// SQL: whether publication `p` has the updates or deletes of relation `c`, by whatever entry.
std::string publishesChanges(const Connection& connection);

/// By relation, someone else's publication that would make its updates and deletes fail under REPLICA IDENTITY FULL:
/// one with a column list for the relation or, from version 18 on, one that leaves its generated columns out.
std::map<Oid, std::string> blockersOfFull(Connection& connection);

/// A relation whose identity is FULL because a capture or an apply set it.
struct FullIdentity {
    Oid oid = 0;
    std::string name;   ///< Quoted and qualified.
    std::string note;   ///< Its entry in the publication's comment.
    std::string former; ///< What follows REPLICA IDENTITY to put it back.
};

/// The relations that `publication` has noted as set to FULL. With an empty name, those of all our publications.
std::vector<FullIdentity> ourFullIdentities(Connection& connection, const std::string& publication = {});
std::string noteOf(Oid relation, char formerIdentity, Oid formerIndex);
/// Appends a noteOf() to the publication's comment. A transaction must be open.
void addNote(Connection& connection, const std::string& publication, const std::string& note);

/// Runs `work` in a new transaction that has locked `relation` against other DDL. That lock holds up no reader or
/// writer. Where the relation has gone, or another session has done the same work first, nothing is done.
void alterRelation(Connection& connection, const std::string& relation, const std::function<void()>& work);

/// Adds a table to a publication, or takes it out.
void setMember(Connection& connection, const std::string& publication, const std::string& table, bool member);

/// Sets a replica identity; call it within alterRelation(). The application's statements would queue behind the
/// exclusive lock, so that is requested only once the relation's transactions have proved short. Throws
/// notices::tableInUse.
void setIdentity(Connection& connection, const std::string& relation, const std::string& identity);

} // namespace redoweave::postgres
