#pragma once

#include "engine/base/notices/Servers.h"

/// Notices that only the PostgreSQL back end raises. A server is named by its identity, which holds no password.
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
inline const NoticeKind serverRefused{"server_refused", Nature::Lasting,
                                      QT_TRANSLATE_NOOP("Engine", "%1 refused a statement: %2 (%3)."),
                                      QT_TRANSLATE_NOOP("Engine", "Check the topology to see what the server lacks.")};
inline const NoticeKind serverTooOld{"server_too_old", Nature::Lasting,
                                     QT_TRANSLATE_NOOP("Engine", "%1 runs PostgreSQL %2."),
                                     QT_TRANSLATE_NOOP("Engine", "Use version %3 or later.")};
inline const NoticeKind serverIsStandby{"server_is_standby", Nature::Input,
                                        QT_TRANSLATE_NOOP("Engine", "%1 is a standby, or read-only."),
                                        QT_TRANSLATE_NOOP("Engine", "Connect to the primary server.")};
inline const NoticeKind settingNeeded{"setting_needed", Nature::Input,
                                      QT_TRANSLATE_NOOP("Engine", "The server's %1 is %2, and capture needs %3."),
                                      QT_TRANSLATE_NOOP("Engine", "Run this, then restart the server: %4")};
inline const NoticeKind grantNeeded{"grant_needed", Nature::Input, QT_TRANSLATE_NOOP("Engine", "Role %1 lacks %2."),
                                    QT_TRANSLATE_NOOP("Engine", "As a superuser, run: %3")};
inline const NoticeKind ownRoleNeeded{
    "own_role_needed", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Role %1 lacks %2. Before PostgreSQL 15, that switches off triggers and foreign keys "
                                "in all its sessions, so it must be a role that no application uses."),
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
inline const NoticeKind cannotPublish{
    "cannot_publish", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "Table \"%1\" cannot be published: %2."),
    QT_TRANSLATE_NOOP("Engine", "Check the topology to see the grant that is missing, or exclude the table.")};
inline const NoticeKind cannotKeepBooks{
    "cannot_keep_books", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The _redoweave tables cannot be created in %1: %2."),
    QT_TRANSLATE_NOOP("Engine", "The role needs CREATE on schema public.")};
inline const NoticeKind unitUnknown{
    "unit_unknown", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine", "In table \"%1\", the row with %2 has the number %4 in column \"%3\", and type %5 needs its unit."),
    QT_TRANSLATE_NOOP("Engine",
                      "Give the apply %6, with seconds, milliseconds or microseconds for UNIT. Then retry the error.")};
inline const NoticeKind cannotScrub{
    "cannot_scrub", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "A rewritten table cannot be given files that are free of its old values: %1."),
    QT_TRANSLATE_NOOP("Engine", "Make the apply's role an owner of the table, or remove what is in the way.")};
inline const NoticeKind cannotBeReplica{
    "cannot_be_replica", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Role %1 may not silence triggers and foreign keys, as an apply must."),
    QT_TRANSLATE_NOOP("Engine", "As a superuser, run: GRANT SET ON PARAMETER session_replication_role TO %1;")};
inline const NoticeKind partitionUnlogged{
    "partition_unlogged", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Partition %2 of table \"%1\" is unlogged, so its changes cannot be replicated."),
    QT_TRANSLATE_NOOP("Engine", "Exclude the table, detach the partition, or run: ALTER TABLE %2 SET LOGGED;")};
inline const NoticeKind partitionForeign{
    "partition_foreign", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "Partition %2 of table \"%1\" is a foreign table, so its changes cannot be replicated."),
    QT_TRANSLATE_NOOP("Engine", "Exclude the table, or detach the partition.")};
inline const NoticeKind identityGenerated{
    "identity_generated", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The replica identity of table \"%1\" has a generated column, whose values are not "
                                "replicated, so it does not tell the rows apart."),
    QT_TRANSLATE_NOOP("Engine", "Exclude the table, allow set_replica_identity = true, or run: ALTER TABLE %2 REPLICA "
                                "IDENTITY FULL;")};
inline const NoticeKind fullIdentityBesideVirtual{
    "full_identity_beside_virtual", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" needs REPLICA IDENTITY FULL or has it, and with that its virtual column "
                                "would make the application's updates and deletes fail."),
    QT_TRANSLATE_NOOP("Engine", "Make the column stored, or exclude the table. Unless it is replicated both ways, a "
                                "primary key as its replica identity also serves.")};
inline const NoticeKind fullIdentityBesidePublication{
    "full_identity_beside_publication", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" needs REPLICA IDENTITY FULL, and with that publication \"%2\" would make "
                                "the application's updates and deletes fail."),
    QT_TRANSLATE_NOOP("Engine",
                      "Have that publication publish all columns with no column list, or exclude the table. Unless it "
                      "is replicated both ways, a primary key as its replica identity also serves.")};
inline const NoticeKind fullIdentityWithheld{
    "full_identity_withheld", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" keeps its replica identity, because FULL would make the application's "
                                "updates and deletes fail. Its changes carry no old value but the key's."),
    QT_TRANSLATE_NOOP("Engine", "For all old values, it must have no virtual column, and other publications must "
                                "publish all its columns with no column list.")};
inline const NoticeKind tableInUse{
    "table_in_use", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine",
                      "The replica identity or publication of %1 cannot be changed while an open transaction uses it."),
    QT_TRANSLATE_NOOP("Engine", "It is tried again, without holding the application up.")};
inline const NoticeKind columnSetAside{
    "column_set_aside", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Table \"%1\" has lost column \"%2\" at its origin. It stays here as \"%3\", since the "
                                "target's own objects use it."),
    QT_TRANSLATE_NOOP("Engine", "Drop it yourself when you no longer need it.")};
inline const NoticeKind copyAwaitsTransaction{
    "copy_awaits_transaction", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "A copy waits for an open transaction at %1, that of process %2."),
    QT_TRANSLATE_NOOP("Engine", "It goes on when that transaction has ended.")};
inline const NoticeKind tableLoosened{
    "table_loosened", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "A type, the key or an index of table \"%1\" has been changed to take the row with %2."),
    QT_TRANSLATE_NOOP("Engine", "To keep a column's type, choose it in column_types.")};
inline const NoticeKind dumpProgramMissing{
    "dump_program_missing", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The schema cannot be carried over without pg_dump of version %1 or later."),
    QT_TRANSLATE_NOOP("Engine", "Install postgresql-client-%1, or put such a pg_dump on the PATH.")};
inline const NoticeKind dumpFailed{"dump_failed", Nature::Lasting,
                                   QT_TRANSLATE_NOOP("Engine", "pg_dump could not read the schema of %1: %2.")};
inline const NoticeKind roleMissing{
    "role_missing", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "Role \"%1\" does not exist at the target, so what it owns or may use has not been given to it."),
    QT_TRANSLATE_NOOP("Engine", "Create the role there.")};
inline const NoticeKind objectDiffers{
    "object_differs", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 is not defined at the target as it is at the origin."),
    QT_TRANSLATE_NOOP("Engine", "Compare what pg_dump --schema-only prints for both.")};
inline const NoticeKind objectLeftOver{
    "object_left_over", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 is gone at the origin, and is still at the target."),
    QT_TRANSLATE_NOOP("Engine", "Drop it there.")};
inline const NoticeKind contentsInTheWay{
    "contents_in_the_way", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 has other contents at the target, which have been left as they are."),
    QT_TRANSLATE_NOOP("Engine", "Remove them there.")};
inline const NoticeKind notTranslatable{
    "not_translatable", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "There is no sure translation of %1 into PostgreSQL.")};
inline const NoticeKind objectNotTranslated{
    "object_not_translated", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 cannot be carried over, since there is no sure translation of %2 in it."),
    QT_TRANSLATE_NOOP("Engine", "Write its equivalent at the target under the same name, or do without it.")};
inline const NoticeKind checkViolated{
    "check_violated", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Rows of table \"%1\" that do not meet %2 at the target: %3, such as %4."),
    QT_TRANSLATE_NOOP("Engine", "Mend them at the origin.")};
inline const NoticeKind columnStaysLoose{
    "column_stays_loose", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Column \"%2\" of table \"%1\" is declared %3, and has the type %4 at the target."),
    QT_TRANSLATE_NOOP("Engine", "To choose another type, use column_types.")};
inline const NoticeKind caseCountsNow{
    "case_counts_now", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "Column \"%2\" of table \"%1\" ignores case at the origin. At the target only its unique indexes do."),
    QT_TRANSLATE_NOOP("Engine", "Queries that rely on it need lower() or ILIKE.")};
inline const NoticeKind djangoExpectsType{
    "django_expects_type", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "On PostgreSQL, Django expects column \"%2\" of table \"%1\" to have the type %3."),
    QT_TRANSLATE_NOOP("Engine",
                      "Move into a database on which migrate has been run, or choose the type in column_types.")};
inline const NoticeKind textHoldsBlobs{
    "text_holds_blobs", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine",
        "Column \"%2\" of table \"%1\" has the type bytea at the target, where its text and numbers read as bytes."),
    QT_TRANSLATE_NOOP("Engine", "If it is meant for text, mend its blobs at the origin, choose text for it in "
                                "column_types, and ask for a copy. Otherwise choose bytea.")};
inline const NoticeKind ownKeyLacks{
    "own_key_lacks", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The foreign key of table \"%1\" on %2 has %3 at the origin, and not at the target."),
    QT_TRANSLATE_NOOP("Engine",
                      "Give the target's key the same, or drop the key so that the origin's is carried over.")};
inline const NoticeKind tableHidden{
    "table_hidden", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine",
        "The rows of table \"%1\" are in schema public, and the search path finds the one in schema \"%2\" first."),
    QT_TRANSLATE_NOOP(
        "Engine",
        "Give the apply a rule with rename_schema, and ask for a copy. Or drop the table that is in the way.")};
inline const NoticeKind sequenceUnplaced{
    "sequence_unplaced", Nature::Lasting,
    QT_TRANSLATE_NOOP(
        "Engine",
        "Sequence %1 belongs to no column and to no origin, so the value that it should go on from is not known."),
    QT_TRANSLATE_NOOP("Engine", "Give it one with setval(), or tie it to a column with ALTER SEQUENCE … OWNED BY.")};
inline const NoticeKind targetHasMore{
    "target_has_more", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "This holds for %1 at the target, and not at the origin: %2."),
    QT_TRANSLATE_NOOP("Engine", "Undo it at the target.")};
inline const NoticeKind encodingDiffers{
    "encoding_differs", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "The origin's encoding is %1, and the target's %2 does not take the same text."),
    QT_TRANSLATE_NOOP("Engine", "Move into a database with the encoding UTF8.")};
inline const NoticeKind sequenceExhausted{"sequence_exhausted", Nature::Lasting,
                                          QT_TRANSLATE_NOOP("Engine", "Sequence %1 has no value left after %2."),
                                          QT_TRANSLATE_NOOP("Engine", "Give it and its column a wider type.")};
inline const NoticeKind localeDiffers{
    "locale_differs", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Text sorts by %1 at the origin, and by %2 at the target.")};
inline const NoticeKind rowRefused{
    "row_refused", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "In table \"%1\", the target refused the row with %2: %3."),
    QT_TRANSLATE_NOOP("Engine",
                      "Mend the target and retry the error, or delete the error to pass over its transaction.")};

} // namespace redoweave::notices
