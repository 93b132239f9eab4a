#pragma once

#include "engine/base/Notice.h"

/// Notices about SQLite extensions.
namespace redoweave::notices {

inline const NoticeKind extensionFailed{
    "extension_failed", Nature::Input, QT_TRANSLATE_NOOP("Engine", "The SQLite extension %1 cannot be loaded: %2."),
    QT_TRANSLATE_NOOP("Engine", "Name a shared library that the sqlite3 shell can load with .load.")};
inline const NoticeKind functionUnknown{
    "function_unknown", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "SQLite cannot read the expression `%1`: %2."),
    QT_TRANSLATE_NOOP("Engine", "Correct the name, or load the extension that has the function: with --extension, or "
                                "under Run > SQLite extensions.")};

} // namespace redoweave::notices
