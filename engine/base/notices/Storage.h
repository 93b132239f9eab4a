#pragma once

#include "engine/base/Notice.h"

/// Notices about failures of files and databases.
namespace redoweave::notices {

inline const NoticeKind unexpected{"unexpected", Nature::Lasting,
                                   QT_TRANSLATE_NOOP("Engine", "Something unexpected went wrong: %1."),
                                   QT_TRANSLATE_NOOP("Engine", "Start again, and report it if it comes back.")};
inline const NoticeKind fileFailed{"file_failed", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "Cannot use %1: %2."),
                                   QT_TRANSLATE_NOOP("Engine", "Check that it exists, its permissions and its disk.")};
inline const NoticeKind diskFull{"disk_full", Nature::Transient,
                                 QT_TRANSLATE_NOOP("Engine", "There is no room left to write %1."),
                                 QT_TRANSLATE_NOOP("Engine", "Free some space; the work then goes on by itself.")};
inline const NoticeKind databaseLocked{
    "database_locked", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "Another program has locked %1."),
    QT_TRANSLATE_NOOP("Engine", "End its transaction or close it; the work then goes on by itself.")};
inline const NoticeKind databaseReadOnly{"database_read_only", Nature::Transient,
                                         QT_TRANSLATE_NOOP("Engine", "%1 is read-only."),
                                         QT_TRANSLATE_NOOP("Engine", "Allow writing to the file and its folder.")};
inline const NoticeKind notADatabase{
    "not_a_database", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "%1 is not a SQLite database, or it is encrypted."),
    QT_TRANSLATE_NOOP("Engine", "Choose a plain SQLite file; an encrypted one has to be decrypted first.")};
inline const NoticeKind databaseDamaged{"database_damaged", Nature::Lasting,
                                        QT_TRANSLATE_NOOP("Engine", "%1 is damaged: %2."),
                                        QT_TRANSLATE_NOOP("Engine", "Repair it or restore it from a backup.")};
inline const NoticeKind statementFailed{"statement_failed", Nature::Lasting,
                                        QT_TRANSLATE_NOOP("Engine", "SQLite refused a statement on %1: %2.")};
inline const NoticeKind dataDamaged{
    "data_damaged", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "The stored state in %1 is damaged."),
    QT_TRANSLATE_NOOP("Engine", "Stop the engine and remove that node's state folder. If the node is a source, "
                                "ask for a new copy at its targets afterwards.")};
inline const NoticeKind recordMalformed{
    "record_malformed", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "A stored or received record cannot be read."),
    QT_TRANSLATE_NOOP("Engine", "Ask for a new copy at the targets that it was meant for.")};
inline const NoticeKind formatTooNew{
    "format_too_new", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 has format %2, and this release of Redoweave reads up to format %3."),
    QT_TRANSLATE_NOOP("Engine", "Upgrade Redoweave.")};

} // namespace redoweave::notices
