#pragma once

#include "engine/base/Notice.h"

/// Notices about groups of nodes and their members.
namespace redoweave::notices {

inline const NoticeKind memberNameWrong{
    "member_name_wrong", Nature::Input, QT_TRANSLATE_NOOP("Engine", "A member cannot be named \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Use letters, digits, _ and -, since the name goes into paths and SQL.")};
inline const NoticeKind memberTwice{"member_twice", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "The member \"%1\" is listed twice."),
                                    QT_TRANSLATE_NOOP("Engine", "Names must differ in more than their case.")};
inline const NoticeKind membersDiffer{
    "members_differ", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The groups \"%1\" and \"%2\" are wired member to member, and only one has \"%3\"."),
    QT_TRANSLATE_NOOP("Engine", "Give both the same members, or put a relay between them.")};
inline const NoticeKind noMembers{
    "no_members", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "{member} stands for nothing here, since \"%1\" has no members."),
    QT_TRANSLATE_NOOP("Engine", "List some, as in members = [\"north\", \"south\"], or write a name in its place.")};
inline const NoticeKind placeholderIsText{
    "placeholder_is_text", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "{member} is taken as plain text in these rules, since \"%1\" touches no group.")};
inline const NoticeKind nameOneMember{"name_one_member", Nature::Input,
                                      QT_TRANSLATE_NOOP("Engine", "\"%1\" exists once for each member of a group."),
                                      QT_TRANSLATE_NOOP("Engine", "Name one of them, such as %2.")};
inline const NoticeKind membersAway{
    "members_away", Nature::Transient,
    QT_TRANSLATE_NOOP("Engine", "This was not done for the members of \"%1\" whose sites are out of reach: %2."),
    QT_TRANSLATE_NOOP("Engine", "It was done for any others. Repeat it when those sites are back.")};

} // namespace redoweave::notices
