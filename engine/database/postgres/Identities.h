#pragma once

#include "engine/database/postgres/Connection.h"

/// Changes tables' replica identities, and remembers what they were.
///
/// Each identity that is set to FULL is noted in the comment of the publication that wants it, by the same transaction.
/// So it can be put back from the server's own records, whatever has become of the state folder.
namespace redoweave::postgres {

/// SQL: whether publication `p` is a capture's publication of tables, which this role may alter.
inline constexpr const char* isOurPublication =
    R"((p.pubname LIKE 'redoweave\_%' AND p.pubupdate AND pg_has_role(p.pubowner, 'USAGE')))";

/// SQL: whether publication `p` has the updates or deletes of relation `c`, by whatever entry.
std::string publishesChanges(const Connection& connection);

/// For each relation whose updates and deletes another's publication would refuse under REPLICA IDENTITY FULL, that
/// publication. It has a column list for the relation, or from version 18 on leaves its generated columns out.
std::map<Oid, std::string> objectorsToFull(Connection& connection);

/// A relation whose identity is FULL because a capture or an apply set it.
struct Widened {
    Oid oid = 0;
    std::string name;   ///< For SQL.
    std::string note;   ///< Its entry in the comment.
    std::string former; ///< What follows REPLICA IDENTITY to put it back.
};

/// Those that one of our publications notes, or any of them for an empty name.
std::vector<Widened> widenedRelations(Connection& connection, const std::string& publication = {});
std::string noteOf(Oid relation, char formerIdentity, Oid formerIndex);
/// Call it in a transaction.
void addNote(Connection& connection, const std::string& publication, const std::string& note);

/// Runs `work` in a transaction that has locked `relation` against other changes of its definition. That lock holds up
/// no reader or writer. Where the relation has gone, or another session has done the same work first, nothing is done.
void alterRelation(Connection& connection, const std::string& relation, const std::function<void()>& work);

/// Call it in alterRelation(). It needs an exclusive lock, behind which the application's statements would queue. So it
/// asks for that only once the transactions that use the relation have proved short. Throws notices::tableInUse.
void setIdentity(Connection& connection, const std::string& relation, const std::string& identity);

} // namespace redoweave::postgres
