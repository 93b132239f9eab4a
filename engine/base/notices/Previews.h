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
inline const NoticeKind originNotPlanned{
    "origin_not_planned", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The database of %1 cannot be read from here yet, so its tables are not shown.")};
inline const NoticeKind targetNotPlanned{
    "target_not_planned", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The database of %1 cannot be read from here, so it is taken to be empty.")};

} // namespace redoweave::notices
