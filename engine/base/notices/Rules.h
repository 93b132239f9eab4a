#pragma once

#include "engine/base/Notice.h"

/// Notices about faulty rules, raised when the rules are checked or as they run.
namespace redoweave::notices {

inline const NoticeKind expressionWrong{
    "expression_wrong", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "SQLite cannot read the expression `%1`: %2."),
    QT_TRANSLATE_NOOP("Engine", "Write one expression that uses no table. A column is old.NAME or new.NAME in "
                                "\"when\", and its bare name elsewhere.")};

inline const NoticeKind expressionLacksColumn{
    "expression_lacks_column", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The expression `%1` uses \"%2\", which table \"%3\" does not have at this point."),
    QT_TRANSLATE_NOOP(
        "Engine",
        "Correct the rule. Generated columns are not captured, and in \"when\" a column is old.NAME or new.NAME.")};

inline const NoticeKind expressionFailed{
    "expression_failed", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The expression `%1` failed on a row of table \"%2\": %3."),
    QT_TRANSLATE_NOOP("Engine", "Change the rule so that it copes with this row.")};

inline const NoticeKind expressionTooSlow{
    "expression_too_slow", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The expression `%1` was cut off after a second on one row of table \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Simplify it.")};

inline const NoticeKind valueNotLogged{
    "value_not_logged", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "A rule needs the value of column \"%2\" of table \"%1\", which was not logged."),
    QT_TRANSLATE_NOOP("Engine", "Set supplemental_logging to \"all\" at the capture, or move the rule there.")};

inline const NoticeKind keyVaries{
    "key_varies", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "A transformation sets the key column \"%2\" of table \"%1\" by chance or by the "
                                "clock, so its rows could not be found again."),
    QT_TRANSLATE_NOOP("Engine", "Work the key out from the row's own values alone.")};

inline const NoticeKind subsetVaries{
    "subset_varies", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine",
        "The subset `%1` depends on chance or on the clock, so the target would miss rows, updates and deletes."),
    QT_TRANSLATE_NOOP(
        "Engine",
        "Use the row's own values alone, with a fixed date. To judge each change as it passes, use \"when\".")};

inline const NoticeKind collationUnknown{
    "collation_unknown", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine",
        "The expression `%1` compares text of table \"%2\" by the collation \"%3\", which only the application has."),
    QT_TRANSLATE_NOOP("Engine",
                      "Write COLLATE BINARY, NOCASE or RTRIM after the column, to say how the rule compares it.")};

inline const NoticeKind columnTwice{
    "column_twice", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "A transformation gives table \"%1\" a second column named \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Choose another name, or drop or rename the first one in an earlier step.")};

inline const NoticeKind noColumnLeft{
    "no_column_left", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "A transformation leaves table \"%1\" with no column."),
    QT_TRANSLATE_NOOP("Engine", "Keep one at least, or exclude the table.")};

inline const NoticeKind transformationFailed{
    "transformation_failed", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The definition of \"%1\" cannot be transformed: %2."),
    QT_TRANSLATE_NOOP("Engine", "Correct the names and types in the transformation.")};

inline const NoticeKind ruledColumnRenamed{
    "ruled_column_renamed", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine", "Column \"%2\" of table \"%1\" was renamed to \"%3\", which a transformation treats differently."),
    QT_TRANSLATE_NOOP("Engine", "Have its step name both: the new name, and the old one with a * after it.")};

} // namespace redoweave::notices
