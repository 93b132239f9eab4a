#pragma once

#include "engine/base/Notice.h"

/// Notices that only the SQLite back end raises.
namespace redoweave::notices {

inline const NoticeKind handlerWritesVirtual{
    "handler_writes_virtual", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "A handler cannot write to the virtual table \"%1\" on a node that also captures."),
    QT_TRANSLATE_NOOP("Engine", "Have it write to a plain table, and let the application index that.")};
inline const NoticeKind indexDropped{
    "index_dropped", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Index \"%1\" went with a column that table \"%2\" has lost.")};
inline const NoticeKind viewLostColumn{
    "view_lost_column", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "View \"%1\" uses a column that table \"%2\" has lost, and cannot be read."),
    QT_TRANSLATE_NOOP("Engine", "Change the view, unless the column is about to come back.")};
inline const NoticeKind sourceBusy{
    "source_busy", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine", "%1 is in a long transaction, or is written without a pause in which to read it."),
    QT_TRANSLATE_NOOP("Engine", "Capture keeps trying, and its targets stay as they are until then.")};
inline const NoticeKind journalHot{
    "journal_hot", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 is half written, since its application ended in a transaction."),
    QT_TRANSLATE_NOOP("Engine",
                      "Open it with the application or with sqlite3, which rolls that back. Capture then goes on.")};
inline const NoticeKind noJournalOnDisk{
    "no_journal_on_disk", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 is locked exclusively, and no journal on disk shows whether it is half written."),
    QT_TRANSLATE_NOOP(
        "Engine",
        "Capture goes on when the application unlocks it, or commits with another journal mode than MEMORY or OFF.")};
inline const NoticeKind sourceIncomplete{
    "source_incomplete", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "%1 has been cut short."),
    QT_TRANSLATE_NOOP("Engine",
                      "Let the copy that is writing it end, or put the whole file back. Capture then goes on.")};
inline const NoticeKind logChecksumsWrong{
    "log_checksums_wrong", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The write-ahead log of %1 has a commit with wrong checksums, which SQLite can leave "
                                "after rolling back to a savepoint."),
    QT_TRANSLATE_NOOP("Engine", "Capture goes on when the application begins its log anew, or closes.")};
inline const NoticeKind sourceOnNetwork{
    "source_on_network", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "%1 is on a network file system, where capture would not see what other machines write."),
    QT_TRANSLATE_NOOP("Engine",
                      "Move it to a local disk of the machine that runs its application, and capture it there.")};
inline const NoticeKind pageDamaged{
    "page_damaged", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "Page %2 of %1 is damaged."),
    QT_TRANSLATE_NOOP("Engine", "Run PRAGMA integrity_check on it, then repair it or restore it from a backup.")};
inline const NoticeKind logUnreadable{
    "log_unreadable", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine", "The write-ahead log of %1 cannot be followed at the moment."),
    QT_TRANSLATE_NOOP("Engine", "Capture tries again, and catches up on what it missed.")};
inline const NoticeKind tableUnreadable{
    "table_unreadable", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The definition of table \"%1\" cannot be understood: %2."),
    QT_TRANSLATE_NOOP("Engine", "Use a SQLite library as new as the application's.")};
inline const NoticeKind objectLeftOut{
    "object_left_out", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The view or trigger \"%1\" is left out here, since it needs a newer SQLite than %2."),
    QT_TRANSLATE_NOOP("Engine", "If this database needs it, create it with the application's SQLite.")};
inline const NoticeKind indexLeftOut{
    "index_left_out", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Index \"%1\" of table \"%2\" is left out here, since SQLite %3 may compute it "
                                "otherwise than the application does."),
    QT_TRANSLATE_NOOP("Engine", "Create it when this database takes over from its source.")};
inline const NoticeKind clauseLeftOut{
    "clause_left_out", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" is made without %2, which needs a newer SQLite than %3.")};
inline const NoticeKind columnMadeVirtual{
    "column_made_virtual", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Column \"%2\" of table \"%1\" is computed when it is read here, and not stored, since "
                                "SQLite %3 may compute it otherwise than the application does.")};
inline const NoticeKind checkNotTested{
    "check_not_tested", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Rows applied to table \"%1\" are not tested against %2, which SQLite %3 cannot "
                                "compute.")};
inline const NoticeKind dataElsewhere{
    "data_elsewhere", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The virtual table \"%1\" has come without data, since it keeps none in its database."),
    QT_TRANSLATE_NOOP("Engine", "If its module reads files or a service, give this database the same ones.")};
inline const NoticeKind notComputable{
    "not_computable", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The target's table \"%1\" stores \"%2\", which SQLite %3 may compute otherwise than "
                                "the application does."),
    QT_TRANSLATE_NOOP("Engine", "At the target, drop that index or make that column VIRTUAL, and retry the error. Or "
                                "drop the table there, delete the error and ask for a copy.")};
inline const NoticeKind needsNewerSqlite{
    "needs_newer_sqlite", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" is defined in a way that only a newer SQLite than %2 understands."),
    QT_TRANSLATE_NOOP("Engine", "Define it without the newer syntax, or run Redoweave with the application's SQLite "
                                "library.")};
inline const NoticeKind rowidTaken{
    "rowid_taken", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "\"%2\" refers to the rows of table \"%1\" by rowid, and the two nodes that write the "
                                "table have numbered them differently."),
    QT_TRANSLATE_NOOP("Engine", "Keep that index out of replication with a rule and rebuild it at each node, or give "
                                "the table an INTEGER PRIMARY KEY.")};
inline const NoticeKind noFileChosen{
    "no_file_chosen", Nature::Input, QT_TRANSLATE_NOOP("Engine", "No database file has been chosen for \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Choose one (the key \"sqlite\"), or make the node a relay.")};
inline const NoticeKind databaseMissing{
    "database_missing", Nature::Input, QT_TRANSLATE_NOOP("Engine", "The database %1 does not exist."),
    QT_TRANSLATE_NOOP("Engine", "Choose an existing file. A path counts from the topology file's folder, and only a "
                                "target's file is created.")};
inline const NoticeKind databaseIsFolder{"database_is_folder", Nature::Input,
                                         QT_TRANSLATE_NOOP("Engine", "%1 is a folder, not a database."),
                                         QT_TRANSLATE_NOOP("Engine", "Choose a database file in it.")};
inline const NoticeKind folderMissing{
    "folder_missing", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The folder %1 does not exist, so %2 cannot be created in it."),
    QT_TRANSLATE_NOOP("Engine", "Create the folder, or choose another.")};
inline const NoticeKind windowsPath{
    "windows_path", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The path %1 has a backslash, which does not separate folders here."),
    QT_TRANSLATE_NOOP("Engine", "Write it with forward slashes, as in \"data/shop.db\".")};
inline const NoticeKind cannotRead{
    "cannot_read", Nature::Input, QT_TRANSLATE_NOOP("Engine", "You have no permission to read %1."),
    QT_TRANSLATE_NOOP("Engine", "Change its permissions, or run Redoweave as the user who owns it.")};
inline const NoticeKind cannotWrite{
    "cannot_write", Nature::Input, QT_TRANSLATE_NOOP("Engine", "You have no permission to write to %1."),
    QT_TRANSLATE_NOOP("Engine", "Change its permissions, or run Redoweave as the user who owns it.")};
inline const NoticeKind tagsMayMerge{
    "tags_may_merge", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "Commits of %1 may arrive merged and without their tags, which rules test. The capture then stops and asks."),
    QT_TRANSLATE_NOOP("Engine",
                      "To get each commit, set switch_to_wal = true on the capture, and not lock_free = true.")};
inline const NoticeKind databaseNotChecked{
    "database_not_checked", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "%1 is locked or awaits recovery, so it could not be checked."),
    QT_TRANSLATE_NOOP("Engine", "Check again when the program that uses it has finished its transaction.")};
inline const NoticeKind targetReadOnly{
    "target_read_only", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "%1 is read-only, so its apply will wait."),
    QT_TRANSLATE_NOOP("Engine", "Allow writing to it; the apply then goes on by itself.")};

} // namespace redoweave::notices
