#pragma once

#include "engine/base/Notice.h"

/// Notices from running captures, propagations and applies.
namespace redoweave::notices {

inline const NoticeKind interrupted{"interrupted", Nature::Transient,
                                    QT_TRANSLATE_NOOP("Engine", "The work was interrupted.")};
inline const NoticeKind noSuchSwitch{
    "no_such_switch", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "No capture, propagation, schedule or apply is named \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "These have a switch: %2.")};
inline const NoticeKind noSuchApply{"no_such_apply", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "No apply is named \"%1\"."),
                                    QT_TRANSLATE_NOOP("Engine", "The applies are: %2.")};
inline const NoticeKind noSuchCapture{"no_such_capture", Nature::Input,
                                      QT_TRANSLATE_NOOP("Engine", "No capture is named \"%1\"."),
                                      QT_TRANSLATE_NOOP("Engine", "The captures are: %2.")};
inline const NoticeKind noSuchError{"no_such_error", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "No error has the id \"%1\"."),
                                    QT_TRANSLATE_NOOP("Engine", "List the errors to see their ids.")};
inline const NoticeKind noSuchBarrier{
    "no_such_barrier", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The engine that was being waited for no longer runs."),
    QT_TRANSLATE_NOOP("Engine", "Start it and wait again.")};
inline const NoticeKind queueFull{
    "queue_full", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "Queue \"%1\" is full."),
    QT_TRANSLATE_NOOP("Engine", "Let its destinations take their backlog, or raise its max_size.")};

inline const NoticeKind nothingHeld{"nothing_held", Nature::Lasting,
                                    QT_TRANSLATE_NOOP("Engine", "Capture \"%1\" holds no catch-up.")};
inline const NoticeKind copyLacksTable{
    "copy_lacks_table", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "A copy of table \"%1\" was asked for, but this source has no such table.")};

inline const NoticeKind streamReplaced{
    "stream_replaced", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The state of origin \"%1\" was lost or replaced, so changes may be missing here."),
    QT_TRANSLATE_NOOP("Engine", "Ask this apply for a new copy. Set instantiate to \"replace\" first, if rows were "
                                "changed or deleted meanwhile.")};
inline const NoticeKind streamWentBack{
    "stream_went_back", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The state of origin \"%1\" is older than what has been applied here."),
    QT_TRANSLATE_NOOP("Engine", "Ask this apply for a new copy. Set instantiate to \"replace\" first, if rows were "
                                "changed or deleted meanwhile.")};
inline const NoticeKind targetBehind{
    "target_behind", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "This database needs changes from \"%1\" after SCN %2, which are no longer kept."),
    QT_TRANSLATE_NOOP("Engine", "Ask this apply for a new copy. Set instantiate to \"replace\" first, if rows were "
                                "changed or deleted meanwhile.")};
inline const NoticeKind rowMissing{
    "row_missing", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "Table \"%1\" has no row with %2."),
    QT_TRANSLATE_NOOP("Engine",
                      "Put the row back and retry the error, or delete the error to pass over its transaction.")};
inline const NoticeKind rowDiffers{
    "row_differs", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "In table \"%1\", the row with %2 differs from the origin's."),
    QT_TRANSLATE_NOOP("Engine", "Mend the row and retry the error, or delete the error to pass over its transaction.")};
inline const NoticeKind rowSeeded{
    "row_seeded", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "Table \"%1\" had rows before its first copy, and one differs from the origin's row with %2."),
    QT_TRANSLATE_NOOP("Engine",
                      "To replace all such rows, as those that a framework's migrations have left, give the apply "
                      "instantiate = \"replace\" and ask for a new copy. Or mend the row, and retry the error.")};
inline const NoticeKind rowDuplicate{
    "row_duplicate", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "In table \"%1\", the row with %2 has a unique value that another row holds."),
    QT_TRANSLATE_NOOP(
        "Engine", "Remove or change that row and retry the error, or delete the error to pass over its transaction.")};
inline const NoticeKind rowAmbiguous{
    "row_ambiguous", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "Several rows of table \"%1\" have %2."),
    QT_TRANSLATE_NOOP("Engine", "Name a substitute key or set allow_duplicate_rows, then retry the error.")};
inline const NoticeKind keyNotLogged{
    "key_not_logged", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The changes to table \"%1\" carry no value for its substitute key column \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Correct the key, or set supplemental_logging to \"all\".")};
inline const NoticeKind changeRefused{
    "change_refused", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "The target refused a change to \"%1\": %2."),
    QT_TRANSLATE_NOOP("Engine",
                      "Mend the target and retry the error, or delete the error to pass over its transaction.")};
inline const NoticeKind tableShared{
    "table_shared", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Origin \"%2\" dropped, renamed or cut down table \"%1\", which \"%3\" also fills."),
    QT_TRANSLATE_NOOP("Engine", "Make the change at the target yourself if you want it, then delete the error.")};
inline const NoticeKind tableMissing{
    "table_missing", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "The target has no table \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Create it and retry the error, or delete the error and ask for a copy of the table.")};
inline const NoticeKind columnMissing{"column_missing", Nature::Lasting,
                                      QT_TRANSLATE_NOOP("Engine", "The target's table \"%1\" has no column \"%2\"."),
                                      QT_TRANSLATE_NOOP("Engine", "Add the column and retry the error.")};
inline const NoticeKind bookkeepingDamaged{
    "bookkeeping_damaged", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The _redoweave tables of %1 were changed or are damaged."),
    QT_TRANSLATE_NOOP("Engine", "Drop all of them, and the apply begins again with a copy.")};
inline const NoticeKind switchesDamaged{
    "switches_damaged", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "%1, which keeps the switches, is damaged."),
    QT_TRANSLATE_NOOP("Engine", "Delete it, and every switch starts as the topology file says.")};

} // namespace redoweave::notices
