#pragma once

#include "engine/base/Notice.h"

/// Notices about PostgreSQL sources and targets. A server is named by its identity, which holds no password.
namespace redoweave::notices {

inline const NoticeKind noServerChosen{
    "no_server_chosen", Nature::Input, QT_TRANSLATE_NOOP("Engine", "No PostgreSQL database has been chosen."),
    QT_TRANSLATE_NOOP("Engine",
                      "Give a connection string, such as \"host=db.example.com dbname=shop user=redoweave\".")};
inline const NoticeKind addressUnreadable{
    "address_unreadable", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "This is no connection string or URI that libpq can read."),
    QT_TRANSLATE_NOOP("Engine", "Write it as in \"host=db.example.com dbname=shop user=redoweave\".")};
inline const NoticeKind passwordInTopology{
    "password_in_topology", Nature::Input, QT_TRANSLATE_NOOP("Engine", "The connection string holds a password."),
    QT_TRANSLATE_NOOP("Engine", "Take it out, and put it in ~/.pgpass, in PGPASSWORD or in the desktop's keychain.")};
inline const NoticeKind serverUnreachable{
    "server_unreachable", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "Cannot reach %1: %2."),
    QT_TRANSLATE_NOOP("Engine", "Check that the server runs and listens there; the work then goes on by itself.")};
inline const NoticeKind serverSilent{
    "server_silent", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "%1 does not answer."),
    QT_TRANSLATE_NOOP("Engine", "Check the server and the network; the work then goes on by itself.")};
inline const NoticeKind statementUnanswered{
    "statement_unanswered", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine", "Server process %2 of %1 has not answered a statement for some seconds."),
    QT_TRANSLATE_NOOP("Engine",
                      "See in pg_stat_activity what it is doing or waiting for; the work goes on when it ends.")};
inline const NoticeKind standbyAwaited{
    "standby_awaited", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine",
                      "%1 holds back its changes until the standbys in synchronized_standby_slots have them."),
    QT_TRANSLATE_NOOP("Engine", "Start those standbys, or take them out of that setting.")};
inline const NoticeKind serverInRecovery{
    "server_in_recovery", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "%1 is a standby, or read-only."),
    QT_TRANSLATE_NOOP("Engine", "Promote it, or name the primary server too; the work then goes on by itself.")};
inline const NoticeKind serverChanged{
    "server_changed", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine", "Two connections to %1 have reached different servers."),
    QT_TRANSLATE_NOOP("Engine",
                      "After a failover the work goes on by itself. Otherwise, connect to the primary server alone.")};
inline const NoticeKind connectionPooled{
    "connection_pooled", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "%1 is a connection pooler, through which our session's settings would reach other clients."),
    QT_TRANSLATE_NOOP("Engine", "Give the host and port of the PostgreSQL server itself.")};
inline const NoticeKind connectionRefused{
    "connection_refused", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "%1 refused the connection: %2."),
    QT_TRANSLATE_NOOP("Engine",
                      "Check the database's name, the role, its password, the TLS settings and pg_hba.conf.")};
inline const NoticeKind serverBusy{"server_busy", Nature::Transient,
                                   QT_TRANSLATE_NOOP("Engine", "%1 cannot do the work at the moment: %2 (%3)."),
                                   QT_TRANSLATE_NOOP("Engine", "It is tried again.")};
inline const NoticeKind serverRefused{"server_refused", Nature::Lasting,
                                      QT_TRANSLATE_NOOP("Engine", "%1 refused a statement: %2 (%3)."),
                                      QT_TRANSLATE_NOOP("Engine", "Check the topology to see what the server lacks.")};
inline const NoticeKind serverTooOld{"server_too_old", Nature::Lasting,
                                     QT_TRANSLATE_NOOP("Engine", "%1 runs PostgreSQL %2."),
                                     QT_TRANSLATE_NOOP("Engine", "Use version %3 or later.")};
inline const NoticeKind serverIsStandby{"server_is_standby", Nature::Input,
                                        QT_TRANSLATE_NOOP("Engine", "%1 is a standby, or read-only."),
                                        QT_TRANSLATE_NOOP("Engine", "Connect to the primary server.")};
inline const NoticeKind schemaMoving{"schema_moving", Nature::Transient,
                                     QT_TRANSLATE_NOOP("Engine", "A table of %1 was altered while it was being read."),
                                     QT_TRANSLATE_NOOP("Engine", "It is read again.")};
inline const NoticeKind setRefused{"set_refused", Nature::Transient,
                                   QT_TRANSLATE_NOOP("Engine", "Some changes did not fit as a set."),
                                   QT_TRANSLATE_NOOP("Engine", "They are applied one by one.")};
inline const NoticeKind settingNeeded{"setting_needed", Nature::Input,
                                      QT_TRANSLATE_NOOP("Engine", "The server's %1 is %2, and capture needs %3."),
                                      QT_TRANSLATE_NOOP("Engine", "Run this, then restart the server: %4")};
inline const NoticeKind grantNeeded{"grant_needed", Nature::Input, QT_TRANSLATE_NOOP("Engine", "Role %1 lacks %2."),
                                    QT_TRANSLATE_NOOP("Engine", "As a superuser, run: %3")};
inline const NoticeKind ownershipNeeded{
    "ownership_needed", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Role %1 does not own %2, and so cannot publish it."),
    QT_TRANSLATE_NOOP("Engine", "As a superuser, run: %3")};
inline const NoticeKind logUnbounded{
    "log_unbounded", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine", "The server's max_slot_wal_keep_size is not set, so a capture that stands still can fill its disk."),
    QT_TRANSLATE_NOOP("Engine", "To lose the slot instead, run for example: %1")};
inline const NoticeKind tableUnlogged{"table_unlogged", Nature::Remark,
                                      QT_TRANSLATE_NOOP("Engine", "Table \"%1\" is unlogged, so it is not replicated."),
                                      QT_TRANSLATE_NOOP("Engine", "To replicate it, run: %2")};
inline const NoticeKind noReplicaIdentity{
    "no_replica_identity", Nature::Input,
    QT_TRANSLATE_NOOP(
        "Engine", "Table \"%1\" has no replica identity, so publishing it would make its updates and deletes fail."),
    QT_TRANSLATE_NOOP("Engine", "Give it a primary key, exclude it, allow set_replica_identity = true, or run: ALTER "
                                "TABLE %2 REPLICA IDENTITY FULL;")};
inline const NoticeKind needsFullIdentity{
    "needs_full_identity", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "This needs the old value of column \"%2\", which PostgreSQL does not log for table \"%1\"."),
    QT_TRANSLATE_NOOP("Engine",
                      "Allow set_replica_identity = true on capture \"%3\", or give the table REPLICA IDENTITY FULL.")};
inline const NoticeKind cannotPublish{
    "cannot_publish", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "Table \"%1\" cannot be published: %2."),
    QT_TRANSLATE_NOOP("Engine", "Check the topology to see the grant that is missing, or exclude the table.")};
inline const NoticeKind cannotKeepBooks{
    "cannot_keep_books", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The _redoweave tables cannot be created in %1: %2."),
    QT_TRANSLATE_NOOP("Engine", "The role needs CREATE on schema public.")};
inline const NoticeKind cannotBeReplica{
    "cannot_be_replica", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Role %1 may not silence triggers and foreign keys, as an apply must."),
    QT_TRANSLATE_NOOP("Engine", "As a superuser, run: GRANT SET ON PARAMETER session_replication_role TO %1;")};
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

/// Whether a capture must wait for consent, because its server's log does not continue what it has captured.
inline bool isLogLost(const Notice& notice) {
    return slotLost.matches(notice) || historyLost.matches(notice);
}

inline const NoticeKind changesLost{
    "changes_lost", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "Origin \"%1\" lost its replication slot or went back in time, so rows may differ here."),
    QT_TRANSLATE_NOOP("Engine", "Ask this apply for a new copy. Set instantiate to \"replace\" first, if rows were "
                                "changed or deleted meanwhile.")};
inline const NoticeKind holdsLog{
    "holds_log", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "While this capture stands still, the PostgreSQL server keeps its log for it."),
    QT_TRANSLATE_NOOP("Engine", "Watch the size of that log, or remove the capture.")};
inline const NoticeKind queueFullHoldsLog{
    "queue_full_holds_log", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Queue \"%1\" is full, and the PostgreSQL server keeps its log meanwhile."),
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
    QT_TRANSLATE_NOOP("Engine", "Change the column's type at the target or edit the value, then retry the error.")};
inline const NoticeKind rowRefused{
    "row_refused", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "In table \"%1\", the target refused the row with %2: %3."),
    QT_TRANSLATE_NOOP("Engine",
                      "Mend the target and retry the error, or delete the error to pass over its transaction.")};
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
inline const NoticeKind twoDatabases{
    "two_databases", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Node \"%1\" has both a SQLite file and a PostgreSQL database."),
    QT_TRANSLATE_NOOP("Engine", "Keep one of them.")};
inline const NoticeKind sameServerDatabase{
    "same_server_database", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The nodes \"%1\" and \"%2\" are the same database, %3."),
    QT_TRANSLATE_NOOP("Engine", "Choose another database for one of them.")};
inline const NoticeKind noSequences{
    "no_sequences", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Apply \"%1\" writes to SQLite, whose counters follow by themselves."),
    QT_TRANSLATE_NOOP("Engine", "A cut-over is for a PostgreSQL target.")};

} // namespace redoweave::notices
