#pragma once

#include "engine/base/Notice.h"

/// Notices about delivering a message to a client or a handler.
namespace redoweave::notices {

inline const NoticeKind mailboxLost{
    "mailbox_lost", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "This client's mailbox was lost. Messages of queue \"%1\" up to SCN %2 that still waited "
                      "in it are gone, and newer ones follow.")};
inline const NoticeKind copyEnded{
    "copy_ended", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The copy from %1 has ended, after %4 s. Tables: %2. Rows: %3.")};
inline const NoticeKind resumedCopyEnded{
    "resumed_copy_ended", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The copy from %1, which an earlier run began, has ended.")};

} // namespace redoweave::notices
