#pragma once

#include "engine/base/Notice.h"

/// Notices of why a catch-up happened or is held. The first three arguments count inserts, updates and deletes.
namespace redoweave::notices {

inline const NoticeKind caughtUp{
    "caught_up", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Changes made while capture was not running were sent as one transaction: %1 inserted, "
                                "%2 updated, %3 deleted.")};
inline const NoticeKind caughtUpAfterSwitch{
    "caught_up_after_switch", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Changes made while capture was switched off were sent as one transaction: %1 "
                                "inserted, %2 updated, %3 deleted.")};
inline const NoticeKind caughtUpAfterFullQueue{
    "caught_up_after_full_queue", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Changes made while the queue was full were sent as one transaction: %1 inserted, %2 "
                                "updated, %3 deleted.")};
inline const NoticeKind caughtUpAfterFailure{
    "caught_up_after_failure", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Changes made since capture failed (%4) were sent as one transaction: %1 inserted, %2 "
                                "updated, %3 deleted.")};
inline const NoticeKind caughtUpAfterStall{
    "caught_up_after_stall", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Changes made while the engine was suspended or stalled were sent as one transaction: "
                                "%1 inserted, %2 updated, %3 deleted.")};
inline const NoticeKind caughtUpAfterBacklog{
    "caught_up_after_backlog", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Capture fell too far behind the log, so changes were sent as one transaction: %1 "
                                "inserted, %2 updated, %3 deleted.")};
inline const NoticeKind caughtUpAfterLogRemoved{
    "caught_up_after_log_removed", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The database's -wal or -shm file was removed, and the difference was sent as one "
                                "transaction: %1 inserted, %2 updated, %3 deleted.")};
inline const NoticeKind caughtUpAfterReplacement{
    "caught_up_after_replacement", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The database file was replaced, and the difference was sent as one transaction: %1 "
                                "inserted, %2 updated, %3 deleted.")};
inline const NoticeKind caughtUpAfterRestore{
    "caught_up_after_restore", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The database seems to have been restored, and the difference was sent as one "
                                "transaction: %1 inserted, %2 updated, %3 deleted.")};

// The fourth argument of these lists the tables that would lose rows, values or columns.

inline const NoticeKind gapHeld{
    "gap_held", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "A catch-up is held because it deletes rows: %1 inserted, %2 updated, %3 deleted, in %4."),
    QT_TRANSLATE_NOOP("Engine", "Resume the capture, with or without the deletes.")};
inline const NoticeKind gapReplaced{
    "gap_replaced", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The database's files were replaced or made anew. Following them would delete %3 rows "
                                "at the targets, overwrite %2 and insert %1. That touches %4."),
    QT_TRANSLATE_NOOP("Engine",
                      "The targets may have the last copy. Save what you need, or put the right database back. "
                      "Then resume the capture, with or without the deletes.")};
inline const NoticeKind gapRestored{
    "gap_restored", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The database seems to have been restored from a backup. Following it would delete %3 "
                                "rows at the targets, overwrite %2 and insert %1. That touches %4."),
    QT_TRANSLATE_NOOP("Engine",
                      "The targets may have the last copy. Save what you need, or put the right database back. "
                      "Then resume the capture, with or without the deletes.")};
inline const NoticeKind gapTagged{
    "gap_tagged", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "A catch-up is held because it may contain a tagged transaction, whose tag the rules can "
                      "no longer see: %1 inserted, %2 updated, %3 deleted."),
    QT_TRANSLATE_NOOP("Engine",
                      "Resume the capture to send it untagged. Without the deletes, a purge reaches no target.")};

} // namespace redoweave::notices
