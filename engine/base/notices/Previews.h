#pragma once

#include "engine/base/Notice.h"

/// What can be said of a target before anything has reached it.
namespace redoweave::notices {

inline const NoticeKind subsetOrphans{
    "subset_orphans", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "Only some rows of \"%1\" pass. Rows of \"%2\" that pass too, and refer by %3 to one that does not: %4."),
    QT_TRANSLATE_NOOP("Engine", "Choose among the rows of \"%2\" as well, or leave it out.")};
inline const NoticeKind subsetMayOrphan{
    "subset_may_orphan", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Only some rows of \"%1\" pass, and all rows of \"%2\", which refer to them by %3."),
    QT_TRANSLATE_NOOP("Engine", "Choose among the rows of \"%2\" as well, or leave it out.")};
inline const NoticeKind hashedApart{
    "hashed_apart", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Column \"%2\" of \"%1\" refers to \"%4\" of \"%3\", and the two are not hashed alike, "
                                "so they no longer join."),
    QT_TRANSLATE_NOOP("Engine", "Hash both with the same key.")};
inline const NoticeKind hashMayNotJoin{
    "hash_may_not_join", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Column \"%2\" of \"%1\" refers to \"%4\" of \"%3\", where values may be equal and yet "
                                "be spelt otherwise. Their hashes then differ."),
    QT_TRANSLATE_NOOP("Engine", "Hash one spelling on both sides, as in keyed_hash(lower(rtrim(code)), …).")};
inline const NoticeKind hashDoesNotFit{
    "hash_does_not_fit", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "The hash of column \"%2\" does not fit its type in the target's table \"%1\", which is %3."),
    QT_TRANSLATE_NOOP("Engine", "Choose text as its type at the target.")};
inline const NoticeKind maskBypassed{
    "mask_bypassed", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine", "One rule masks column \"%2\" of \"%1\", and another delivers the other rows with its real values."),
    QT_TRANSLATE_NOOP("Engine", "Unless that is meant, have the other rule mask it too, or not match the table.")};
inline const NoticeKind originNotPlanned{
    "origin_not_planned", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The database of %1 cannot be read from here yet, so its tables are not shown.")};
inline const NoticeKind targetNotPlanned{
    "target_not_planned", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The database of %1 cannot be read from here, so it is taken to be empty.")};
inline const NoticeKind rowsNotAllRead{
    "rows_not_all_read", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The database of %1 changed under the reader, so some counts are too low.")};
inline const NoticeKind captureNotReplayed{
    "capture_not_replayed", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "Past changes cannot be replayed, since the archive has only what the running rules of %1 have let through.")};
inline const NoticeKind tableComes{"table_comes", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "It arrives now.")};
inline const NoticeKind tableGoes{"table_goes", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "It no longer arrives.")};
inline const NoticeKind tableComesAs{"table_comes_as", Nature::Remark,
                                     QT_TRANSLATE_NOOP("Engine", "It arrives as \"%1\".")};
inline const NoticeKind allRowsCome{"all_rows_come", Nature::Remark,
                                    QT_TRANSLATE_NOOP("Engine", "All of its rows arrive.")};
inline const NoticeKind someRowsCome{"some_rows_come", Nature::Remark,
                                     QT_TRANSLATE_NOOP("Engine", "Only rows arrive where %1.")};
inline const NoticeKind columnComes{"column_comes", Nature::Remark,
                                    QT_TRANSLATE_NOOP("Engine", "Column \"%1\" arrives now.")};
inline const NoticeKind columnGoes{"column_goes", Nature::Remark,
                                   QT_TRANSLATE_NOOP("Engine", "Column \"%1\" no longer arrives.")};
inline const NoticeKind columnComesAs{"column_comes_as", Nature::Remark,
                                      QT_TRANSLATE_NOOP("Engine", "Column \"%1\" arrives as \"%2\".")};
inline const NoticeKind columnComesWhole{"column_comes_whole", Nature::Remark,
                                         QT_TRANSLATE_NOOP("Engine", "Column \"%1\" arrives with its real values.")};
inline const NoticeKind columnComesSet{"column_comes_set", Nature::Remark,
                                       QT_TRANSLATE_NOOP("Engine", "Column \"%1\" is set to %2.")};
inline const NoticeKind rulesDiffer{"rules_differ", Nature::Remark,
                                    QT_TRANSLATE_NOOP("Engine", "Other rules decide about its changes.")};
inline const NoticeKind hashKeyUnnamed{
    "hash_key_unnamed", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" is not the name of a key for keyed_hash()."),
    QT_TRANSLATE_NOOP("Engine", "Press Hash in the mapping view, or run redoweave-cli key.")};
inline const NoticeKind hashKeyMissing{
    "hash_key_missing", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "The key for keyed_hash() is missing: %1."),
    QT_TRANSLATE_NOOP("Engine", "Copy that file from the user or the machine that made it.")};
inline const NoticeKind hashKeyOpen{"hash_key_open", Nature::Lasting,
                                    QT_TRANSLATE_NOOP("Engine", "Other users may use the key file %1."),
                                    QT_TRANSLATE_NOOP("Engine", "Run chmod 600 on it.")};
inline const NoticeKind hashKeyWrong{
    "hash_key_wrong", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 does not hold the key that its name stands for."),
    QT_TRANSLATE_NOOP("Engine", "Copy that file from the user or the machine that made it.")};

} // namespace redoweave::notices
