#pragma once

#include "engine/base/Notice.h"

/// Notices about the effect on rules and targets of a source's schema changes, and of edits to the rules.
namespace redoweave::notices {

inline const NoticeKind rowsWithheld{
    "rows_withheld", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "The rows of table \"%2\" wait, since they may hold what the rules of %1 hide of table \"%3\"."),
    QT_TRANSLATE_NOOP("Engine",
                      "Add %4 to its include list to send them, or %5 to its exclude list to leave them behind.")};
inline const NoticeKind tableInDoubt{
    "table_in_doubt", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Table \"%2\" has got rows that may hold what the rules of %1 hide of table \"%3\"."),
    QT_TRANSLATE_NOOP("Engine",
                      "Add %4 to its include list to send them, or %5 to its exclude list to leave them behind.")};
inline const NoticeKind columnInDoubt{
    "column_in_doubt", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Column \"%3\" of table \"%2\" may hold what the rules of %1 hide of \"%4\"."),
    QT_TRANSLATE_NOOP("Engine", "Give the table's rule the step %5 to hide it, or %6 to send it.")};
inline const NoticeKind indexWithheld{
    "index_withheld", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "The virtual table \"%1\" is left out wherever rules hide a part of table \"%2\", which it would reveal."),
    QT_TRANSLATE_NOOP("Engine", "To send it all the same, add %3 to the include list that has those rules.")};
inline const NoticeKind ruleLostTable{
    "rule_lost_table", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "A rule of %1 protects table \"%2\", which the source no longer has."),
    QT_TRANSLATE_NOOP("Engine",
                      "If its rows have gone to another table, name that in the rule. Otherwise remove the rule.")};
inline const NoticeKind ruleLostColumn{
    "rule_lost_column", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "A rule of %1 hides column \"%3\" of table \"%2\", which the source no longer has."),
    QT_TRANSLATE_NOOP("Engine",
                      "If its values have gone to another column, name that in the step. Otherwise remove the step.")};
inline const NoticeKind ruleRetired{
    "rule_retired", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "%1 goes on hiding what it hid of table \"%2\", which may only have been renamed."),
    QT_TRANSLATE_NOOP("Engine", "If it still has that name and should pass, add %3 to the include list.")};

inline const NoticeKind holdsTable{
    "holds_table", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The target still holds table \"%2\" from \"%1\", which the rules no longer deliver."),
    QT_TRANSLATE_NOOP("Engine", "Ask this apply for a copy of \"%3\", which removes it.")};
inline const NoticeKind holdsRows{
    "holds_rows", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%2\" may still hold rows from \"%1\" that the rules no longer deliver."),
    QT_TRANSLATE_NOOP("Engine", "Ask this apply for a copy of \"%3\", which rewrites it.")};
inline const NoticeKind holdsValues{
    "holds_values", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "Table \"%2\" still holds values from \"%1\" that the rules no longer deliver, in: %4."),
    QT_TRANSLATE_NOOP("Engine", "Ask this apply for a copy of \"%3\", which rewrites it.")};
inline const NoticeKind holdsOldTypes{
    "holds_old_types", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "Table \"%2\" from \"%1\" does not yet have the types that column_types now gives to: %4."),
    QT_TRANSLATE_NOOP("Engine", "Ask this apply for a copy of \"%3\", which rewrites it.")};
inline const NoticeKind cannotRewrite{
    "cannot_rewrite", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" cannot be rewritten without losing rows that only this target has."),
    QT_TRANSLATE_NOOP("Engine", "Remove from it yourself what the rules no longer allow, then delete the error.")};

inline const NoticeKind changesSuperseded{
    "changes_superseded", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "A rewrite of table \"%1\" has taken the place of this transaction's changes to it."),
    QT_TRANSLATE_NOOP("Engine", "Retry the error to apply its other changes.")};

inline const NoticeKind tableLeft{
    "table_left", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" no longer comes from its origin, and is left here as it is."),
    QT_TRANSLATE_NOOP("Engine", "Drop it yourself when you no longer need it.")};
inline const NoticeKind rowsSetAside{
    "rows_set_aside", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Rows of table \"%1\" that its origin does not have were moved to table \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Drop it yourself when you no longer need it.")};
inline const NoticeKind constraintLeftOut{
    "constraint_left_out", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "Table \"%1\" goes without its origin's %2, which rows that only this target has would break.")};

} // namespace redoweave::notices
