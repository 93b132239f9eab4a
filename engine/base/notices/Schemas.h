#pragma once

#include "engine/base/Notice.h"

/// Notices about SQLite definitions that a target cannot take as they are, and about rowids that an index refers to.
namespace redoweave::notices {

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

} // namespace redoweave::notices
