#pragma once

#include "engine/base/Notice.h"

/// Notices of compare and verification: what was left out, what differs, and what stopped the job.
namespace redoweave::notices {

inline const NoticeKind comparedByChange{
    "compared_by_change", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" is not compared: a rule of \"%2\" has `%3`, so what arrives does not "
                                "follow from the origin's present rows.")};
inline const NoticeKind comparedShapes{
    "compared_shapes", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" is not compared: its rows arrive with different sets of columns.")};
inline const NoticeKind comparedForeignRows{
    "compared_foreign_rows", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" is not compared: \"%2\" also holds rows from \"%3\" in it, which do not "
                                "arrive here like its own.")};
inline const NoticeKind comparedMaskedBothWays{
    "compared_masked_both_ways", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" is not compared: it is replicated both ways, and a rule changes its "
                                "values, so the two sides are meant to differ.")};
inline const NoticeKind comparedCopying{
    "compared_copying", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" is not compared: a copy from \"%2\" has yet to end."),
    QT_TRANSLATE_NOOP("Engine", "Compare again after it.")};
inline const NoticeKind comparedUnsettled{
    "compared_unsettled", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" is not compared: a change to its definition, or to rows that the log "
                                "does not name, is on its way."),
    QT_TRANSLATE_NOOP("Engine", "Compare again once that has been applied.")};
inline const NoticeKind comparedKeepsDeleted{
    "compared_keeps_deleted", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "Extra rows in table \"%1\" are no differences: the rules of \"%2\" keep deleted rows.")};
inline const NoticeKind comparedKeepsOthers{
    "compared_keeps_others", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Extra rows in table \"%1\" are no differences: \"%2\" fills it too.")};
inline const NoticeKind comparedColumnVaries{
    "compared_column_varies", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "Column \"%2\" of table \"%1\" is not compared: its rule gives another value each time.")};
inline const NoticeKind comparedColumnSummed{
    "compared_column_summed", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Column \"%2\" of table \"%1\" is not compared: an `additive` handler adds up "
                                "several origins' changes in it.")};
inline const NoticeKind comparedWithErrors{
    "compared_with_errors", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Transactions in the error queue count as delivered, so their rows may be among the "
                                "differences."),
    QT_TRANSLATE_NOOP("Engine", "After a repair, delete those errors rather than retry them.")};
inline const NoticeKind comparedErrorsAtOrigin{
    "compared_errors_at_origin", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" cannot be repaired yet: \"%2\" has changes from \"%3\" in its error "
                                "queue, which a repair could undo here."),
    QT_TRANSLATE_NOOP("Engine", "Retry or delete those errors first.")};
inline const NoticeKind comparedTableAbsent{"compared_table_absent", Nature::Lasting,
                                            QT_TRANSLATE_NOOP("Engine", "The target has no table \"%1\"."),
                                            QT_TRANSLATE_NOOP("Engine", "A repair creates and fills it.")};
inline const NoticeKind comparedColumnAbsent{
    "compared_column_absent", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The target's table \"%1\" has no column \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Add the column as the origin has it, and then repair.")};
inline const NoticeKind comparedColumnRetyped{
    "compared_column_retyped", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine",
        "Column \"%2\" of table \"%1\" has another type than at the origin, and loses a part of some values."),
    QT_TRANSLATE_NOOP("Engine", "Give it the origin's type, and then repair.")};
inline const NoticeKind repairRefused{"repair_refused", Nature::Lasting,
                                      QT_TRANSLATE_NOOP("Engine", "Table \"%1\" has not been repaired in full."),
                                      QT_TRANSLATE_NOOP("Engine", "Remove the cause that follows, and repair again.")};

inline const NoticeKind nothingToCompare{
    "nothing_to_compare", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "No captured change has been replicated to \"%1\" yet, so there is nothing to compare."),
    QT_TRANSLATE_NOOP("Engine", "Run the topology first.")};
inline const NoticeKind noSuchComparedTable{
    "no_such_compared_table", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "No origin sends a table \"%1\" to this target."),
    QT_TRANSLATE_NOOP("Engine", "Name it as the target does: %2.")};
inline const NoticeKind comparisonEnded{
    "comparison_ended", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The comparison was given up, because an engine stopped or reloaded its file."),
    QT_TRANSLATE_NOOP("Engine", "Compare again.")};
inline const NoticeKind comparisonLostCapture{
    "comparison_lost_capture", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine", "The comparison was given up, because a capture that it reads is not running."),
    QT_TRANSLATE_NOOP("Engine", "Compare again.")};
inline const NoticeKind comparisonOvertaken{
    "comparison_overtaken", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Capture \"%1\" no longer keeps the changes after SCN %2, which the comparison needs."),
    QT_TRANSLATE_NOOP("Engine", "Compare again. If its queue is full, raise `max_size` first.")};
inline const NoticeKind comparisonKeptWaiting{
    "comparison_kept_waiting", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The server of \"%1\" gave no snapshot in %2 s. It waits for each transaction that is "
                                "writing."),
    QT_TRANSLATE_NOOP("Engine", "Compare again when the long transaction has ended.")};
inline const NoticeKind repairOvertaken{
    "repair_overtaken", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Nothing was repaired, because the target's progress or its errors changed meanwhile."),
    QT_TRANSLATE_NOOP("Engine", "Repair again.")};
inline const NoticeKind repairUnderWay{"repair_under_way", Nature::Lasting,
                                       QT_TRANSLATE_NOOP("Engine", "Another repair of \"%1\" is under way."),
                                       QT_TRANSLATE_NOOP("Engine", "Let it end first.")};

inline const NoticeKind verifiedRowsDiffer{
    "verified_rows_differ", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" differs from its origin. Rows missing: %2, different: %3, extra: %4."),
    QT_TRANSLATE_NOOP("Engine", "Compare to see the rows, and repair to mend them.")};
inline const NoticeKind verifiedWithErrors{
    "verified_with_errors", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "Differences in table \"%1\" raise no alert while an error queue has changes to those rows.")};
inline const NoticeKind verifiedWithHandler{
    "verified_with_handler", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Differences in table \"%1\" raise no alert: a rule's handler writes to it too.")};
inline const NoticeKind verifiedWithConflicts{
    "verified_with_conflicts", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "Different values in table \"%1\" raise no alert where a conflict handler may have kept the target's own.")};
inline const NoticeKind verifiedOriginDiffers{
    "verified_origin_differs", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "A table that \"%1\" fills differs at the target."),
    QT_TRANSLATE_NOOP("Engine", "Compare at the target's site, or at an operator, to see the rows.")};
inline const NoticeKind verifiedMore{"verified_more", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "And %1 more."),
                                     QT_TRANSLATE_NOOP("Engine", "Compare to see all.")};
inline const NoticeKind verificationFailing{
    "verification_failing", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Its target cannot be verified: each attempt fails."),
    QT_TRANSLATE_NOOP("Engine", "Remove the cause that follows.")};
inline const NoticeKind verificationGaveWay{
    "verification_gave_way", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine", "The verification gave way to a program that its read of \"%1\" kept waiting."),
    QT_TRANSLATE_NOOP("Engine", "It is tried again. If this goes on with a SQLite database, put that in WAL mode.")};
inline const NoticeKind verificationAwaitsApply{
    "verification_awaits_apply", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "A verification is due, and waits until the apply runs and has its copy.")};
inline const NoticeKind verificationAwaitsCapture{
    "verification_awaits_capture", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "A verification is due, and waits until its origins' captures run and have reached it.")};
inline const NoticeKind verificationAwaitsTurn{
    "verification_awaits_turn", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "A verification is due, and waits its turn at an origin that others verify against too.")};
inline const NoticeKind repairOutdated{
    "repair_outdated", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "That row no longer differs in the same way, so nothing was repaired."),
    QT_TRANSLATE_NOOP("Engine", "Compare again.")};

} // namespace redoweave::notices
