#pragma once

#include "engine/base/Notice.h"

/// Notices in which a trace reports what happened to a row on its route.
namespace redoweave::notices {

inline const NoticeKind noTableToTrace{
    "no_table_to_trace", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "No captured database has a table \"%1\", and no change to one is kept."),
    QT_TRANSLATE_NOOP("Engine", "Name it as its source or one of its targets does.")};
inline const NoticeKind keyMisfit{
    "key_misfit", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "A row of \"%1\" is found by %2, so the number of values must be %3, not %4."),
    QT_TRANSLATE_NOOP("Engine", "Give one value for each, or name other columns to go by.")};
inline const NoticeKind noColumnToTrace{"no_column_to_trace", Nature::Input,
                                        QT_TRANSLATE_NOOP("Engine", "Table \"%1\" has no column \"%2\"."),
                                        QT_TRANSLATE_NOOP("Engine", "Its columns are: %3.")};
inline const NoticeKind rowUnknown{
    "row_unknown", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" has no such row now, and no change that \"%2\" has sent mentions one.")};
inline const NoticeKind rowUnknownSince{
    "row_unknown_since", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" has no such row now, and no change after SCN %3 mentions one. \"%2\" no longer "
                                "keeps the earlier ones."),
    QT_TRANSLATE_NOOP("Engine", "A longer retention keeps more.")};
inline const NoticeKind traceCut{"trace_cut", Nature::Remark,
                                 QT_TRANSLATE_NOOP("Engine", "Older changes of \"%1\" that are left out: %2.")};
inline const NoticeKind rowAsItIs{
    "row_as_it_is", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "No change that is kept mentions this row. This is what the present rules would do with it.")};
inline const NoticeKind copiedForOthers{
    "copied_for_others", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The copies that are kept were for other targets. This is what the present rules would "
                                "do with the row.")};
inline const NoticeKind mayBeUnmined{
    "may_be_unmined", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "No change that is kept mentions this row, and no target has it. If it is new, it has "
                                "yet to be mined."),
    QT_TRANSLATE_NOOP("Engine", "Otherwise a new copy or a repair brings it.")};
inline const NoticeKind leavesSight{
    "leaves_sight", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "From here on the row has other values than those asked for, and is not followed.")};
inline const NoticeKind rowChangedSince{
    "row_changed_since", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The source has changed this row since its last change that is kept.")};
inline const NoticeKind capturedAgain{
    "captured_again", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It was applied here and captured again, having passed %1.")};
inline const NoticeKind keyChanges{
    "key_changes", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It changes the key from %1 to %2. Trace the other one for the rest of its way.")};
inline const NoticeKind keptTransformed{
    "kept_transformed", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The archive has the row only as this rule left it.")};
inline const NoticeKind leadsNowhere{"leads_nowhere", Nature::Remark,
                                     QT_TRANSLATE_NOOP("Engine", "No propagation leads from here to an apply.")};
inline const NoticeKind excludedByRule{"excluded_by_rule", Nature::Remark,
                                       QT_TRANSLATE_NOOP("Engine", "A negative rule matches it.")};
inline const NoticeKind noRuleMatches{"no_rule_matches", Nature::Remark,
                                      QT_TRANSLATE_NOOP("Engine", "No positive rule names this table and origin.")};
inline const NoticeKind outsideSubset{"outside_subset", Nature::Remark,
                                      QT_TRANSLATE_NOOP("Engine", "The row is outside the subset: %1")};
inline const NoticeKind conditionUnmet{"condition_unmet", Nature::Remark,
                                       QT_TRANSLATE_NOOP("Engine", "The condition is not true of it: %1")};
inline const NoticeKind otherOperationOrTag{
    "other_operation_or_tag", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The rule is for other operations, or for another tag.")};
inline const NoticeKind changesNothingKept{"changes_nothing_kept", Nature::Remark,
                                           QT_TRANSLATE_NOOP("Engine", "It changes no value that the rule keeps.")};
inline const NoticeKind entersSubset{
    "enters_subset", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The row enters the subset, so the update becomes an insert.")};
inline const NoticeKind leavesSubset{
    "leaves_subset", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The row leaves the subset, so the update becomes a delete.")};
inline const NoticeKind changesSubset{
    "changes_subset", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The row moves from one rule's subset to another's.")};
inline const NoticeKind passedAlready{
    "passed_already", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It has passed \"%1\" already, and is never sent back.")};
inline const NoticeKind earlierRules{
    "earlier_rules", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "These are the rules as they were then. They have been edited since.")};
inline const NoticeKind waitsForSwitch{"waits_for_switch", Nature::Remark,
                                       QT_TRANSLATE_NOOP("Engine", "It is switched off.")};
inline const NoticeKind waitsForWindow{"waits_for_window", Nature::Remark,
                                       QT_TRANSLATE_NOOP("Engine", "Its window opens at %1.")};
inline const NoticeKind waitsForEngine{"waits_for_engine", Nature::Remark,
                                       QT_TRANSLATE_NOOP("Engine", "No engine is running.")};
inline const NoticeKind waitsItsTurn{"waits_its_turn", Nature::Remark,
                                     QT_TRANSLATE_NOOP("Engine", "It is on its way.")};
inline const NoticeKind waitsBehindFailure{"waits_behind_failure", Nature::Remark,
                                           QT_TRANSLATE_NOOP("Engine", "It waits behind a failure, which follows.")};
inline const NoticeKind waitsForCopy{"waits_for_copy", Nature::Remark,
                                     QT_TRANSLATE_NOOP("Engine", "The first copy for \"%1\" has yet to bring it.")};
inline const NoticeKind mayBeFurther{
    "may_be_further", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It may have come further, but that could not be asked.")};
inline const NoticeKind leftToCopy{
    "left_to_copy", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It came before this apply's first copy, which brings the row as it was by then.")};
inline const NoticeKind beforeJoining{
    "before_joining", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It came before this apply joined, and the apply takes only later changes.")};
inline const NoticeKind inErrorQueue{"in_error_queue", Nature::Remark,
                                     QT_TRANSLATE_NOOP("Engine", "It is in the error queue as %1.")};
inline const NoticeKind errorWasDeleted{
    "error_was_deleted", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Its transaction failed, and error %1 was deleted.")};
inline const NoticeKind ranHandler{"ran_handler", Nature::Remark,
                                   QT_TRANSLATE_NOOP("Engine", "The rule's handler ran in its place.")};
inline const NoticeKind putOnQueue{"put_on_queue", Nature::Remark,
                                   QT_TRANSLATE_NOOP("Engine", "It was put on queue \"%1\".")};
inline const NoticeKind notExecuted{"not_executed", Nature::Remark,
                                    QT_TRANSLATE_NOOP("Engine", "The rule does not have it executed.")};
inline const NoticeKind conflictWon{
    "conflict_won", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It met a conflict, which \"%1\" decided in its favour.")};
inline const NoticeKind conflictLost{
    "conflict_lost", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It met a conflict, which \"%1\" decided in favour of the target.")};
inline const NoticeKind conflictMerged{
    "conflict_merged", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It met a conflict, and \"%1\" kept some of both sides.")};
inline const NoticeKind targetHasRow{"target_has_row", Nature::Remark,
                                     QT_TRANSLATE_NOOP("Engine", "\"%1\" has the row.")};
inline const NoticeKind targetLostRow{
    "target_lost_row", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "\"%1\" does not have the row now."),
    QT_TRANSLATE_NOOP("Engine", "Something else has removed it. A new copy or a repair brings it back.")};
inline const NoticeKind targetLacksRow{
    "target_lacks_row", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The rules admit the row, but \"%1\" does not have it."),
    QT_TRANSLATE_NOOP("Engine", "A new copy or a repair brings it.")};
inline const NoticeKind targetKeepsRow{"target_keeps_row", Nature::Remark,
                                       QT_TRANSLATE_NOOP("Engine", "\"%1\" has a row with this key again.")};

} // namespace redoweave::notices
