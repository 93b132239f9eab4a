#pragma once

#include "engine/base/Notice.h"

/// Notices about database servers and typed targets that several back ends or generic code raise or match. A server is
/// named by its identity, which holds no password.
namespace redoweave::notices {

inline const NoticeKind serverUnreachable{
    "server_unreachable", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "Cannot reach %1: %2."),
    QT_TRANSLATE_NOOP("Engine", "Check that the server runs and listens there; the work then goes on by itself.")};
inline const NoticeKind serverSilent{
    "server_silent", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "%1 does not answer."),
    QT_TRANSLATE_NOOP("Engine", "Check the server and the network; the work then goes on by itself.")};
inline const NoticeKind serverBusy{"server_busy", Nature::Transient,
                                   QT_TRANSLATE_NOOP("Engine", "%1 cannot do the work at the moment: %2 (%3)."),
                                   QT_TRANSLATE_NOOP("Engine", "It is tried again.")};
inline const NoticeKind schemaMoving{"schema_moving", Nature::Transient,
                                     QT_TRANSLATE_NOOP("Engine", "A table of %1 was altered while it was being read."),
                                     QT_TRANSLATE_NOOP("Engine", "It is read again.")};
inline const NoticeKind setRefused{"set_refused", Nature::Transient,
                                   QT_TRANSLATE_NOOP("Engine", "Some changes did not fit as a set."),
                                   QT_TRANSLATE_NOOP("Engine", "They are applied one by one.")};
inline const NoticeKind needsFullIdentity{
    "needs_full_identity", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "This needs the old value of column \"%2\", which the server does not log for table \"%1\"."),
    QT_TRANSLATE_NOOP("Engine",
                      "Allow set_replica_identity = true on capture \"%3\", or give the table REPLICA IDENTITY FULL.")};
inline const NoticeKind slotLost{
    "slot_lost", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine",
        "The replication slot or publication \"%2\" of %1 was lost, replaced or moved on, so changes may be missing."),
    QT_TRANSLATE_NOOP("Engine", "Ask a target for a new copy, or resume the capture. It then goes on from the present, "
                                "and every target needs a copy. Set instantiate to \"replace\" first, if rows were "
                                "changed or deleted meanwhile.")};
inline const NoticeKind historyLost{
    "history_lost", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 no longer has all the changes that were captured from it: it was restored, "
                                "replaced, upgraded in place, or failed over to a standby that was behind."),
    QT_TRANSLATE_NOOP(
        "Engine", "The targets may hold the only copy of those changes, so save what you need. Then resume the capture "
                  "and give every target a new copy, with instantiate set to \"replace\" to make it equal.")};
inline const NoticeKind changesLost{
    "changes_lost", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "Origin \"%1\" lost its replication slot or went back in time, so rows may differ here."),
    QT_TRANSLATE_NOOP("Engine", "Ask this apply for a new copy. Set instantiate to \"replace\" first, if rows were "
                                "changed or deleted meanwhile.")};
inline const NoticeKind holdsLog{
    "holds_log", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "While this capture stands still, the server keeps its log for it."),
    QT_TRANSLATE_NOOP("Engine", "Watch the size of that log, or remove the capture.")};
inline const NoticeKind queueFullHoldsLog{
    "queue_full_holds_log", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Queue \"%1\" is full, and the server keeps its log meanwhile."),
    QT_TRANSLATE_NOOP("Engine", "Let its destinations take their backlog, or raise its max_size.")};
inline const NoticeKind slotLeft{
    "slot_left", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The slot of a capture that was removed is still on its server: %1"),
    QT_TRANSLATE_NOOP("Engine", "Its removal is tried again while the engine runs.")};
inline const NoticeKind slotRemoved{
    "slot_removed", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The slot and publication of the former capture \"%1\" have been removed.")};
inline const NoticeKind columnRetyped{
    "column_retyped", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "At the origin, ALTER TABLE changed the type of column \"%2\" of table \"%1\" from %3 to %4."),
    QT_TRANSLATE_NOOP("Engine",
                      "Retry the error to make that change here too, or delete it to keep the table as it is.")};
inline const NoticeKind typeAltered{
    "type_altered", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "At the origin, ALTER TYPE or ALTER DOMAIN changed %3, which column \"%2\" of table \"%1\" has."),
    QT_TRANSLATE_NOOP("Engine", "Make the same change here, then retry the error.")};
inline const NoticeKind keyAltered{
    "key_altered", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "At the origin, ALTER TABLE changed the key of table \"%1\" from %2 to %3."),
    QT_TRANSLATE_NOOP("Engine",
                      "Retry the error to make that change here too, or delete it to keep the table as it is.")};
inline const NoticeKind tableDropped{
    "table_dropped", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "At the origin, DROP TABLE removed table \"%1\"."),
    QT_TRANSLATE_NOOP("Engine",
                      "Retry the error to make that change here too, or delete it to keep the table as it is.")};
inline const NoticeKind valueUnfit{
    "value_unfit", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "In table \"%1\", the row with %2 has %4 in column \"%3\", which type %5 cannot hold exactly."),
    QT_TRANSLATE_NOOP("Engine", "Change the column's type at the target or edit the value, then retry the error. "
                                "A server may round a value if column_types has \"rounded\" after its type.")};
inline const NoticeKind namesCollide{
    "names_collide", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The names \"%1\" and \"%2\" are one and the same to the target's database."),
    QT_TRANSLATE_NOOP("Engine", "Rename one of them, or exclude it.")};
inline const NoticeKind typeUnknown{
    "type_unknown", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The target has no type \"%3\", which is chosen for column \"%2\" of table \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Correct it, or create the type.")};
inline const NoticeKind typeOfUnknownColumn{
    "type_of_unknown_column", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "No column \"%2\" of a table \"%1\" comes to this apply."),
    QT_TRANSLATE_NOOP("Engine", "Correct the names, which are those at the target.")};
inline const NoticeKind twoDatabases{"two_databases", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "Node \"%1\" has two databases."),
                                     QT_TRANSLATE_NOOP("Engine", "Keep one of them.")};
inline const NoticeKind sameServerDatabase{
    "same_server_database", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The nodes \"%1\" and \"%2\" are the same database, %3."),
    QT_TRANSLATE_NOOP("Engine", "Choose another database for one of them.")};
inline const NoticeKind updatesRefused{
    "updates_refused", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The server refuses the application's updates and deletes of table \"%1\", because the "
                                "way in which a capture published it no longer suits it."),
    QT_TRANSLATE_NOOP("Engine", "Run the topology, which mends that at once.")};
inline const NoticeKind cycleNeedsOldValues{
    "cycle_needs_old_values", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The server logs no old values for table \"%1\", so updates of one row at two nodes "
                                "would overwrite each other without a conflict."),
    QT_TRANSLATE_NOOP("Engine",
                      "Allow set_replica_identity = true on capture \"%2\", or give the table REPLICA IDENTITY FULL.")};
inline const NoticeKind updateWithoutOldValues{
    "update_without_old_values", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Origin \"%2\" logged an update of table \"%1\" without its old values, so it may "
                                "overwrite a change that was made here."),
    QT_TRANSLATE_NOOP("Engine", "Allow set_replica_identity = true on its capture. Retry the error to overwrite the "
                                "row, or delete it to keep this node's, then compare the two.")};
inline const NoticeKind backendLacks{
    "backend_lacks", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" needs something that its back end does not offer."),
    QT_TRANSLATE_NOOP("Engine", "Use another kind of database, or a build that has the back end.")};

/// Whether a capture must wait for consent, because its server's log does not continue what it has captured.
inline bool isLogLost(const Notice& notice) {
    return slotLost.matches(notice) || historyLost.matches(notice);
}

} // namespace redoweave::notices
