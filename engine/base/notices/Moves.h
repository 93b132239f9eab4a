#pragma once

#include "engine/base/Notice.h"

/// What a cut-over finds, and why a move cannot go on. A finding that is no remark stops a cut-over.
namespace redoweave::notices {

inline const NoticeKind nothingToCutOver{
    "nothing_to_cut_over", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "No capture leads to apply \"%1\", so there is nothing to cut over from.")};
inline const NoticeKind changesHeldUp{"changes_held_up", Nature::Lasting,
                                      QT_TRANSLATE_NOOP("Engine", "Changes are held up at %1."),
                                      QT_TRANSLATE_NOOP("Engine", "Switch on or mend what stands in their way.")};
inline const NoticeKind notCaughtUp{"not_caught_up", Nature::Lasting,
                                    QT_TRANSLATE_NOOP("Engine", "After %1 s, changes are still on their way at %2.")};
inline const NoticeKind notCopied{"not_copied", Nature::Lasting,
                                  QT_TRANSLATE_NOOP("Engine", "The first copy to %1 has not ended."),
                                  QT_TRANSLATE_NOOP("Engine", "Let it end, and try again.")};
inline const NoticeKind errorsQueued{"errors_queued", Nature::Lasting,
                                     QT_TRANSLATE_NOOP("Engine", "Transactions in the error queue of %1: %2."),
                                     QT_TRANSLATE_NOOP("Engine", "Retry or delete them.")};
inline const NoticeKind stillWritten{"still_written", Nature::Lasting,
                                     QT_TRANSLATE_NOOP("Engine", "%1 is still being written to."),
                                     QT_TRANSLATE_NOOP("Engine", "Stop the application, and cut over again.")};
inline const NoticeKind transactionOpen{
    "transaction_open", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 is still being written to: %2 has a transaction open."),
    QT_TRANSLATE_NOOP("Engine", "Stop the application, and cut over again.")};
inline const NoticeKind sourceInUse{
    "source_in_use", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "%1 is still being written to, so stop the application before you cut over.")};
inline const NoticeKind originOutOfReach{
    "origin_out_of_reach", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The database of %1 is at another site, so its schema has not been carried over.")};
inline const NoticeKind leftOutByRules{
    "left_out_by_rules", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The rules leave out \"%1\", and the target has nothing of that name.")};
inline const NoticeKind reshapedByRules{
    "reshaped_by_rules", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The rules change the name or the columns of table \"%1\", so its foreign keys, "
                                "triggers and grants have not been carried over.")};
inline const NoticeKind rowsMissing{"rows_missing", Nature::Lasting,
                                    QT_TRANSLATE_NOOP("Engine", "Rows that table \"%1\" lacks: %2, such as %3."),
                                    QT_TRANSLATE_NOOP("Engine", "Compare the target, and repair it.")};
inline const NoticeKind rowsExtra{
    "rows_extra", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Rows of table \"%1\" that the origin does not have: %2, such as %3."),
    QT_TRANSLATE_NOOP("Engine", "Compare the target, and repair it.")};
inline const NoticeKind rowsDifferent{
    "rows_different", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Rows of table \"%1\" that differ from the origin's: %2, such as %3."),
    QT_TRANSLATE_NOOP("Engine", "Compare the target, and repair it.")};
inline const NoticeKind tableNotCompared{
    "table_not_compared", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" could not be compared, since a copy or a change of it was on its way."),
    QT_TRANSLATE_NOOP("Engine", "Try again.")};
inline const NoticeKind rowsOrphaned{
    "rows_orphaned", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Rows of table \"%1\" that refer to no row of \"%2\": %3, such as %4."),
    QT_TRANSLATE_NOOP("Engine", "Mend or delete them at the origin.")};
inline const NoticeKind objectNotCarried{
    "object_not_carried", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "%1 cannot be carried over."),
    QT_TRANSLATE_NOOP("Engine", "Write its equivalent at the target under the same name, or do without it.")};
inline const NoticeKind objectRefused{"object_refused", Nature::Lasting,
                                      QT_TRANSLATE_NOOP("Engine", "%1 cannot be carried over: %2.")};
inline const NoticeKind cannotReverse{
    "cannot_reverse", Nature::Input, QT_TRANSLATE_NOOP("Engine", "The way to apply \"%1\" cannot be turned round."),
    QT_TRANSLATE_NOOP("Engine", "It must be the only way there, on one machine and outside any group, from a node with "
                                "no apply to a node with no capture.")};
inline const NoticeKind rulesIrreversible{
    "rules_irreversible", Nature::Input,
    QT_TRANSLATE_NOOP(
        "Engine", "The rules on the way to apply \"%1\" change or choose rows, so the way cannot be turned round.")};
inline const NoticeKind columnNotAtOrigin{
    "column_not_at_origin", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "Table \"%1\" has column \"%2\" only at the target, so the old database cannot follow it."),
    QT_TRANSLATE_NOOP("Engine", "Add the column to the old database.")};
inline const NoticeKind reverseUnitUnknown{
    "reverse_unit_unknown", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine", "The old database keeps column \"%2\" of table \"%1\" as a number, and the way back needs its unit."),
    QT_TRANSLATE_NOOP("Engine", "Give the apply %3, with seconds, milliseconds or microseconds for UNIT.")};
inline const NoticeKind keySpeltOtherwise{
    "key_spelt_otherwise", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine",
        "In table \"%1\", the key \"%2\" has %3, which the way back would spell otherwise, and so could not find."),
    QT_TRANSLATE_NOOP("Engine", "Spell that column's values alike at the origin, and times in UTC.")};
inline const NoticeKind valuesReturnOtherwise{
    "values_return_otherwise", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Column \"%2\" of table \"%1\" has values that the way back would return as %3."),
    QT_TRANSLATE_NOOP("Engine", "Give its values one type at the origin.")};
inline const NoticeKind indexStale{
    "index_stale", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "Triggers fill the virtual table \"%1\", and have not fired for the rows from the origin."),
    QT_TRANSLATE_NOOP("Engine",
                      "Fill it afresh, as with the 'rebuild' command of a full-text index, and accept this.")};
inline const NoticeKind notAMove{
    "not_a_move", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "This topology is more than one database that follows another, so it cannot be ended as a move."),
    QT_TRANSLATE_NOOP("Engine", "Retire its nodes one by one.")};
inline const NoticeKind notCutOver{
    "not_cut_over", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "There has been no cut-over to %1, so an application may not be able to run on it."),
    QT_TRANSLATE_NOOP("Engine", "Cut over first.")};
inline const NoticeKind bookkeepingShared{
    "bookkeeping_shared", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The _redoweave tables of %1 cannot be removed, since another topology uses them.")};
inline const NoticeKind addressUnclear{
    "address_unclear", Nature::Input, QT_TRANSLATE_NOOP("Engine", "\"%1\" is neither a file nor a server's address."),
    QT_TRANSLATE_NOOP("Engine", "Write dbname=%1 for a database on a server, or ./%1 for a new file.")};
inline const NoticeKind moveFileTaken{
    "move_file_taken", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "%1 exists, and is not a move between these two databases."),
    QT_TRANSLATE_NOOP("Engine", "Choose another file.")};

} // namespace redoweave::notices
