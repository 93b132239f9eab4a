#pragma once

#include "engine/base/Notice.h"

/// Notices of why a PostgreSQL table cannot be replicated, or not with all its old values.
namespace redoweave::notices {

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
inline const NoticeKind updatesRefused{
    "updates_refused", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The server refuses the application's updates and deletes of table \"%1\", because the "
                                "way in which a capture published it no longer suits it."),
    QT_TRANSLATE_NOOP("Engine", "Run the topology, which mends that at once.")};
inline const NoticeKind tableInUse{
    "table_in_use", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine",
                      "The replica identity or publication of %1 cannot be changed while an open transaction uses it."),
    QT_TRANSLATE_NOOP("Engine", "It is tried again, without holding the application up.")};
inline const NoticeKind cycleNeedsOldValues{
    "cycle_needs_old_values", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "PostgreSQL logs no old values for table \"%1\", so updates of one row at two nodes "
                                "would overwrite each other without a conflict."),
    QT_TRANSLATE_NOOP("Engine",
                      "Allow set_replica_identity = true on capture \"%2\", or give the table REPLICA IDENTITY FULL.")};
inline const NoticeKind updateWithoutOldValues{
    "update_without_old_values", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Origin \"%2\" logged an update of table \"%1\" without its old values, so it may "
                                "overwrite a change that was made here."),
    QT_TRANSLATE_NOOP("Engine", "Allow set_replica_identity = true on its capture. Retry the error to overwrite the "
                                "row, or delete it to keep this node's, then compare the two.")};

} // namespace redoweave::notices
