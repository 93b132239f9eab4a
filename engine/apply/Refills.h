#pragma once

#include "engine/apply/TargetSession.h"

/// Plans and runs *refills*: copies that replace a table's rows after a schema change whose rows the log lacks, after
/// an edit of the rules, or anew under "replace". A refill is one transaction, so readers see the old rows or the new.
///
/// An alteration that needs an empty table is *deferred* until then, with the table's later schema changes, and its row
/// changes are skipped. All state is in the stream's Progress. Functions that take a Target need its open transaction.
/// Those that take the target's queued `errors` remove from them the changes that hold what edited rules hide.
namespace redoweave::refills {

/// Whether the copy that `progress` asks for refills a table. Under "replace", each copy but the first does.
bool isDue(const Progress& progress, Instantiate instantiate);

/// Whether the table's rows at the target may differ from the old values of its changes, until it is refilled.
bool differs(const Progress& progress, const std::string& originTable);
/// Whether an edit has changed the values of the table's key, so that a change could meet another row than its own.
bool hasOtherKeys(const Progress& progress, const std::string& originTable, const TableShape& table);

/// Defers or passes over an LCR that has to wait for a copy. Returns false for one that is to be executed now.
bool defer(const Lcr& lcr, Progress& progress);

/// Executes what is deferred for a table that is in the way of this change, and so cannot wait. A drop is given the
/// name that its table still has at the target.
std::optional<Conflict> makeWayFor(SchemaChange& change, TargetSession& target, Progress& progress);

/// Updates the withheld, stale and outdated tables of `progress` for a schema change.
void follow(const SchemaChange& change, Progress& progress);

/// Removes the tables that the rules no longer deliver, where the copy names them. Returns why any could not be.
std::vector<Notice> removeUndelivered(TargetSession& target, Progress& progress, std::vector<ErrorEntry>& errors);

/// Readies a table for the rows that follow its definition in a copy. Returns a conflict where the table must stay as
/// it is. Throws Error where a deferred change is refused, after which the copy has to be rolled back.
std::optional<Conflict> begin(const SchemaChange& definition, WriteMode mode, TargetSession& target, Progress& progress,
                              std::vector<ErrorEntry>& errors);

/// After a copy of `tables`, or of all if that is empty, forgets the refills that it should have brought and did not.
void end(const std::vector<std::string>& tables, Progress& progress);

} // namespace redoweave::refills
