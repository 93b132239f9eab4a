#pragma once

#include "engine/base/Notice.h"

/// Notices about delivering a message to a client or a handler.
namespace redoweave::notices {

inline const NoticeKind mailboxLost{
    "mailbox_lost", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "This client's mailbox was lost. Messages of queue \"%1\" up to SCN %2 that still waited "
                      "in it are gone, and newer ones follow.")};
inline const NoticeKind handlerWritesVirtual{
    "handler_writes_virtual", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "A handler cannot write to the virtual table \"%1\" on a node that also captures."),
    QT_TRANSLATE_NOOP("Engine", "Have it write to a plain table, and let the application index that.")};

} // namespace redoweave::notices
