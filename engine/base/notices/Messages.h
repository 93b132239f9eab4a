#pragma once

#include "engine/base/Notice.h"

/// Notices about users' messages, their files and handlers, and the privileges of queues' owners.
namespace redoweave::notices {

inline const NoticeKind noSuchQueue{"no_such_queue", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "No queue is named \"%1\"."),
                                    QT_TRANSLATE_NOOP("Engine", "The queues are: %2.")};
inline const NoticeKind noSuchClient{"no_such_client", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "No client is named \"%1\"."),
                                     QT_TRANSLATE_NOOP("Engine", "The clients are: %2.")};
inline const NoticeKind lineNotJson{
    "line_not_json", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The line is not valid JSON in UTF-8, at or before byte %1."),
    QT_TRANSLATE_NOOP("Engine", "Write each message as one JSON object on one line.")};
inline const NoticeKind lineTooLong{"line_too_long", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "The line is longer than %1 MiB."),
                                    QT_TRANSLATE_NOOP("Engine", "Send so much as a file.")};
inline const NoticeKind lineTooDeep{"line_too_deep", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "The line nests more than %1 levels deep."),
                                    QT_TRANSLATE_NOOP("Engine", "Flatten the payload, or send it as text.")};
inline const NoticeKind numberTooLarge{"number_too_large", Nature::Input,
                                       QT_TRANSLATE_NOOP("Engine", "The number %1 is out of range."),
                                       QT_TRANSLATE_NOOP("Engine", "Send it as text.")};
inline const NoticeKind notAMessage{
    "not_a_message", Nature::Input, QT_TRANSLATE_NOOP("Engine", "The line is no message."),
    QT_TRANSLATE_NOOP("Engine", "Write an object with one of these keys: payload, bytes, lcr, file.")};
inline const NoticeKind bytesExpected{
    "bytes_expected", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" takes text with two hexadecimal digits for each byte.")};
inline const NoticeKind messageKeyWrong{
    "message_key_wrong", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" has the key \"%2\" twice, or has no use for it."),
    QT_TRANSLATE_NOOP("Engine", "Its keys are: %3.")};
inline const NoticeKind messageNeedsName{"message_needs_name", Nature::Input,
                                         QT_TRANSLATE_NOOP("Engine", "\"%1\" needs a name as its \"%2\".")};
inline const NoticeKind lcrOperationWrong{"lcr_operation_wrong", Nature::Input,
                                          QT_TRANSLATE_NOOP("Engine", "An LCR's operation cannot be \"%1\"."),
                                          QT_TRANSLATE_NOOP("Engine", "Use one of: %2.")};
inline const NoticeKind lcrNeedsRow{
    "lcr_needs_row", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "For operation \"%1\", an LCR needs \"%2\": an object with a value for at least one column.")};
inline const NoticeKind lcrColumnWrong{
    "lcr_column_wrong", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The column name \"%1\" comes twice, or cannot be a name.")};
inline const NoticeKind lcrValueWrong{
    "lcr_value_wrong", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The value of column \"%1\" is nothing that a column can hold."),
    QT_TRANSLATE_NOOP(
        "Engine", "Use null, a number, text, true or false, or {\"blob\": HEX}. Write a list or an object as text.")};
inline const NoticeKind lcrTooWide{"lcr_too_wide", Nature::Input,
                                   QT_TRANSLATE_NOOP("Engine", "The LCR has more than %1 columns.")};
inline const NoticeKind payloadRefused{
    "payload_refused", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Queue \"%1\" takes only the payload \"%2\", and this is \"%3\"."),
    QT_TRANSLATE_NOOP("Engine", "Change the queue's payload, or keep such messages from it with a rule.")};
inline const NoticeKind enqueueRefused{
    "enqueue_refused", Nature::Transient, QT_TRANSLATE_NOOP("Engine", "Queue \"%1\" is full, so nothing was enqueued."),
    QT_TRANSLATE_NOOP("Engine", "Let its subscribers take their backlog, or raise its max_size.")};
inline const NoticeKind unknownDirectory{"unknown_directory", Nature::Input,
                                         QT_TRANSLATE_NOOP("Engine", "Node \"%1\" has no directory named \"%2\"."),
                                         QT_TRANSLATE_NOOP("Engine", "Add it to the node's directories.")};
inline const NoticeKind fileLeavesFolder{
    "file_leaves_folder", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The file name \"%1\" leads out of directory \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Use a relative name with no \"..\", and no link to another place.")};
inline const NoticeKind fileInUse{
    "file_in_use", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "%1 belongs to a database or to the state of this topology."),
    QT_TRANSLATE_NOOP("Engine", "Give messages a folder of their own.")};
inline const NoticeKind fileUnreadable{"file_unreadable", Nature::Input,
                                       QT_TRANSLATE_NOOP("Engine", "%1 cannot be sent: %2.")};
inline const NoticeKind notAFile{"not_a_file", Nature::Input, QT_TRANSLATE_NOOP("Engine", "%1 is not a plain file.")};
inline const NoticeKind fileChanged{
    "file_changed", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "%1 changed while it was read, so nothing was enqueued."),
    QT_TRANSLATE_NOOP("Engine", "Enqueue it when it is complete.")};
inline const NoticeKind fileDiffers{
    "file_differs", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "A different file is already at %1."),
    QT_TRANSLATE_NOOP("Engine", "Move it away and retry the error, or delete the error to keep it.")};
inline const NoticeKind fileDamaged{"file_damaged", Nature::Lasting,
                                    QT_TRANSLATE_NOOP("Engine", "File \"%1\" did not arrive whole."),
                                    QT_TRANSLATE_NOOP("Engine", "Delete the error and enqueue the file again.")};
inline const NoticeKind messageUnhandled{
    "message_unhandled", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "Nothing handles this message: %1"),
    QT_TRANSLATE_NOOP("Engine", "Add a rule with a handler for it, or one that discards it, then retry the error.")};
inline const NoticeKind handlerFailed{
    "handler_failed", Nature::Lasting, QT_TRANSLATE_NOOP("Engine", "The handler \"%1\" failed: %2."),
    QT_TRANSLATE_NOOP(
        "Engine",
        "Mend the handler or the target and retry the error, or delete the error to pass over its transaction.")};
inline const NoticeKind handlerForbidden{
    "handler_forbidden", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The handler \"%1\" does more than read and write the application's tables."),
    QT_TRANSLATE_NOOP("Engine", "Use only INSERT, UPDATE, DELETE and SELECT. It already runs inside a transaction.")};
inline const NoticeKind handlerParameterUnknown{
    "handler_parameter_unknown", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "A handler cannot use the parameter %1 here."),
    QT_TRANSLATE_NOOP("Engine", "It has :old_COLUMN and :new_COLUMN for its table's columns, and :operation, :table, "
                                ":origin, :tag, :scn and :payload.")};
inline const NoticeKind onlyInApply{
    "only_in_apply", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%2\" has a rule with \"%1\", which only a positive rule of an apply can have."),
    QT_TRANSLATE_NOOP("Engine", "Remove it, or move the rule to an apply's \"include\".")};
inline const NoticeKind ruleDoesNothing{
    "rule_does_nothing", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "With execute = false and no enqueue_to, this rule drops what it matches."),
    QT_TRANSLATE_NOOP("Engine", "Name a queue, or move the rule to \"exclude\".")};
inline const NoticeKind outboxStranded{
    "outbox_stranded", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine",
                      "This database holds messages for queue \"%1\", which no rule of this apply names any more."),
    QT_TRANSLATE_NOOP("Engine", "Put a rule with that enqueue_to back until they have been enqueued.")};
inline const NoticeKind messagesReplaced{
    "messages_replaced", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The state of queue \"%1\" was lost or went back. Messages that only it held are gone, "
                                "and newer ones follow.")};
inline const NoticeKind messagesGone{
    "messages_gone", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Messages of queue \"%1\" after SCN %2 are needed here, and are no longer kept."),
    QT_TRANSLATE_NOOP("Engine", "Ask for a new copy to go on with those that are.")};
inline const NoticeKind messagesTakeOneWay{
    "messages_take_one_way", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Messages from queue \"%1\" go to \"%2\" by one way only, and not through \"%3\"."),
    QT_TRANSLATE_NOOP("Engine", "If rules are to choose the way, give each way a queue of its own to end in.")};
inline const NoticeKind messagesAppliedOnce{
    "messages_applied_once", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "Messages from queue \"%1\" go to one apply on each node, so \"%2\" does not get them."),
    QT_TRANSLATE_NOOP("Engine", "Put their handlers in \"%3\".")};
inline const NoticeKind directoryMissing{"directory_missing", Nature::Remark,
                                         QT_TRANSLATE_NOOP("Engine", "The folder %1 does not exist."),
                                         QT_TRANSLATE_NOOP("Engine", "It is created when the first file arrives.")};
inline const NoticeKind directoryIsNoFolder{"directory_is_no_folder", Nature::Input,
                                            QT_TRANSLATE_NOOP("Engine", "Directory \"%1\" is no folder."),
                                            QT_TRANSLATE_NOOP("Engine", "Give it the path of one.")};
inline const NoticeKind namesExpected{"names_expected", Nature::Input,
                                      QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a text for each name, not %2."),
                                      QT_TRANSLATE_NOOP("Engine", "Write them as in { docs = \"files\" }.")};
inline const NoticeKind typesExpected{
    "types_expected", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a type for each column of each table, not %2."),
    QT_TRANSLATE_NOOP("Engine", "Write them as in { orders = { placed = \"timestamptz\" } }.")};
inline const NoticeKind mayNotExecute{"may_not_execute", Nature::Input,
                                      QT_TRANSLATE_NOOP("Engine", "\"%1\" acts as \"%2\", who may not execute \"%3\"."),
                                      QT_TRANSLATE_NOOP("Engine", "Add \"%2\" to the execute list of \"%3\".")};
inline const NoticeKind mayNotEnqueue{
    "may_not_enqueue", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" acts as \"%2\", who may not enqueue on queue \"%3\"."),
    QT_TRANSLATE_NOOP("Engine", "Add \"%2\" to the enqueue list of \"%3\".")};
inline const NoticeKind ownerNeeded{
    "owner_needed", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "\"%1\" uses \"%3\", which belongs to \"%4\", but its source queue \"%2\" has no owner."),
    QT_TRANSLATE_NOOP("Engine", "Give \"%2\" an owner who has the privilege.")};
inline const NoticeKind noSuchPropagation{"no_such_propagation", Nature::Input,
                                          QT_TRANSLATE_NOOP("Engine", "No propagation is named \"%1\"."),
                                          QT_TRANSLATE_NOOP("Engine", "The propagations are: %2.")};
inline const NoticeKind noSuchStream{"no_such_stream", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "No capture or queue is named \"%1\"."),
                                     QT_TRANSLATE_NOOP("Engine", "These can be rewound: %2.")};
inline const NoticeKind rewindOutOfRange{
    "rewind_out_of_range", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" can be rewound to an SCN from %3 to %4, and not to %2."),
    QT_TRANSLATE_NOOP("Engine", "For a target that needs older changes, ask its apply for a new copy.")};
inline const NoticeKind rewound{"rewound", Nature::Remark,
                                QT_TRANSLATE_NOOP("Engine", "What follows SCN %1 is sent again.")};
inline const NoticeKind targetWentBack{"target_went_back", Nature::Transient,
                                       QT_TRANSLATE_NOOP("Engine", "%1 has been put back to an earlier state."),
                                       QT_TRANSLATE_NOOP("Engine", "The apply goes on from where that stands.")};

inline const NoticeKind handlerWrong{"handler_wrong", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "The handler \"%1\" is not valid SQL: %2.")};

} // namespace redoweave::notices
