#pragma once

#include "engine/base/Notice.h"

/// Notices about renaming and removing elements that have state.
namespace redoweave::notices {

inline const NoticeKind noSuchElement{"no_such_element", Nature::Input,
                                      QT_TRANSLATE_NOOP("Engine", "No element is named \"%1\"."),
                                      QT_TRANSLATE_NOOP("Engine", "The elements are: %2.")};
inline const NoticeKind noSuchNode{"no_such_node", Nature::Input,
                                   QT_TRANSLATE_NOOP("Engine", "No node is named \"%1\"."),
                                   QT_TRANSLATE_NOOP("Engine", "The nodes are: %2.")};
inline const NoticeKind renamedSince{"renamed_since", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "\"%1\" is now named \"%2\".")};
inline const NoticeKind storedNameTaken{
    "stored_name_taken", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" and \"%2\" would both keep their state under the name \"%3\"."),
    QT_TRANSLATE_NOOP("Engine", "Give the newer of them another name, or a stored_as that nothing has had.")};
inline const NoticeKind renameChangesRules{
    "rename_changes_rules", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "A pattern in a rule's origin fits only one of \"%1\" and \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Choose a name that it treats alike, or first have the rule name its nodes in full.")};
inline const NoticeKind memberKeepsName{
    "member_keeps_name", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" is a member of a group, and cannot be renamed alone."),
    QT_TRANSLATE_NOOP("Engine", "Rename \"%2\" for all members, or retire this one and add it anew.")};
inline const NoticeKind editStrands{
    "edit_strands", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The edit would leave %1 undelivered messages with no way on: %2."),
    QT_TRANSLATE_NOOP("Engine", "Undo it, and then use rename for a new name, or retire to take a node out. To lose "
                                "those messages instead, repeat the command with --discard.")};
inline const NoticeKind editPending{"edit_pending", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "%1 has edits that its engine has not taken up."),
                                    QT_TRANSLATE_NOOP("Engine", "Run or reload it first, or undo them.")};
inline const NoticeKind lastNode{"last_node", Nature::Input,
                                 QT_TRANSLATE_NOOP("Engine", "\"%1\" is the only node, so it cannot be retired.")};
inline const NoticeKind retireNotAccepted{
    "retire_not_accepted", Nature::Lasting,
    QT_TRANSLATE_NOOP("Engine", "Site \"%1\" runs without --accept-deploy, so no other site may change its file.")};
inline const NoticeKind siteEmptied{"site_emptied", Nature::Remark,
                                    QT_TRANSLATE_NOOP("Engine", "Site \"%1\" has no node left."),
                                    QT_TRANSLATE_NOOP("Engine", "Its engine can be stopped for good.")};
inline const NoticeKind busStreamLeft{
    "bus_stream_left", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The stream of the former propagation \"%1\" is still on the bus: %2"),
    QT_TRANSLATE_NOOP("Engine", "Unless the other site deletes it, do so with the tools of the bus.")};

} // namespace redoweave::notices
