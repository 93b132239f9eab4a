#pragma once

#include "engine/base/Notice.h"

/// Notices from the stages about schedules, conflicts, and nodes that both capture and apply.
namespace redoweave::notices {

inline const NoticeKind scheduleOff{"schedule_off", Nature::Remark,
                                    QT_TRANSLATE_NOOP("Engine", "Its schedule \"%1\" is switched off."),
                                    QT_TRANSLATE_NOOP("Engine", "Switch that on.")};

inline const NoticeKind noWindowLeft{
    "no_window_left", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "Its only window has passed."),
    QT_TRANSLATE_NOOP("Engine", "Give its schedule another start, or let it repeat with \"every\".")};

inline const NoticeKind awaitsCapture{
    "awaits_capture", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine", "It waits for \"%1\" to read this node's own changes first."),
    QT_TRANSLATE_NOOP("Engine", "If that capture is switched off or has failed, let it run.")};

inline const NoticeKind awaitsOrigin{
    "awaits_origin", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "It waits for the first copy from \"%1\", which shares rows with this origin."),
    QT_TRANSLATE_NOOP("Engine", "If the way from there is switched off or has failed, let it run.")};

inline const NoticeKind copyAdvised{
    "copy_advised", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The rules now admit more from \"%1\" than has been copied, in: %2. Changes to rows "
                                "that are missing here are passed over."),
    QT_TRANSLATE_NOOP("Engine", "Ask this apply for a copy of those tables.")};

inline const NoticeKind copiesOverlap{
    "copies_overlap", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine", "The copy from \"%1\" holds rows of \"%2\" as they were at another moment than this node has them."),
    QT_TRANSLATE_NOOP(
        "Engine", "If those rows were being changed meanwhile, compare them, and copy again while \"%2\" is quiet.")};

inline const NoticeKind gapMixed{
    "gap_mixed", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Changes are held because they cannot be told from what was applied here, as after a "
                                "restore from a backup: %1 inserted, %2 updated, %3 deleted."),
    QT_TRANSLATE_NOOP("Engine", "Resume the capture to send them as this node's own, with or without the deletes.")};

inline const NoticeKind tableFilledHere{
    "table_filled_here", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "Origin \"%2\" dropped or rebuilt table \"%1\", which this node's application also fills."),
    QT_TRANSLATE_NOOP("Engine", "Retry the error to do the same here, or delete it to keep the table.")};

inline const NoticeKind uniqueValueCrossed{
    "unique_value_crossed", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "Origin \"%3\" gave the row with %2 in \"%1\" a unique value that this node gave to another row "
                      "at the same time, and took back. The origin may have dropped one of the two."),
    QT_TRANSLATE_NOOP("Engine", "Retry the error to apply the change here, then compare the nodes and repair one.")};

inline const NoticeKind addedColumnCrossed{
    "added_column_crossed", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The row with %2 in \"%1\" from \"%3\" wins, but lacks the column \"%4\", which was "
                                "added and set here at the same time. That origin will not keep the value."),
    QT_TRANSLATE_NOOP("Engine", "Retry the error to apply the change here, then compare the nodes and repair one.")};

inline const NoticeKind changesCrossed{
    "changes_crossed", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "This node and \"%3\" changed the row with %2 in \"%1\" at the same time, in steps "
                                "that the handlers would not decide alike at every node."),
    QT_TRANSLATE_NOOP("Engine", "Retry the error to apply the change here, then compare the nodes and repair one.")};

inline const NoticeKind editWrong{
    "edit_wrong", Nature::Input, QT_TRANSLATE_NOOP("Engine", "\"%2\" is not a value for column \"%1\" of that change."),
    QT_TRANSLATE_NOOP("Engine", "Give a number in digits, and bytes in hexadecimal.")};

inline const NoticeKind tableSharedByOrigins{
    "table_shared_by_origins", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Origin \"%2\" dropped or rebuilt table \"%1\", which \"%3\" also fills."),
    QT_TRANSLATE_NOOP("Engine",
                      "Retry the error to delete only this origin's rows and go on, or delete it to keep them.")};

} // namespace redoweave::notices
