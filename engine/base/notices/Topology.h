#pragma once

#include "engine/base/Notice.h"

/// Notices about mistakes in a topology's file, its elements and its databases.
namespace redoweave::notices {

// The file

inline const NoticeKind topologyMissing{
    "topology_missing", Nature::Input, QT_TRANSLATE_NOOP("Engine", "There is no topology file %1."),
    QT_TRANSLATE_NOOP("Engine", "Check the path, or draw a topology in the window and save it.")};
inline const NoticeKind notATopology{
    "not_a_topology", Nature::Input, QT_TRANSLATE_NOOP("Engine", "%1 is not a topology file."),
    QT_TRANSLATE_NOOP("Engine", "Choose the .toml file that describes the nodes, not a database or a folder.")};
inline const NoticeKind notUtf8{"not_utf8", Nature::Input, QT_TRANSLATE_NOOP("Engine", "This line is not UTF-8 text."),
                                QT_TRANSLATE_NOOP("Engine", "Save the file again with the encoding UTF-8.")};
inline const NoticeKind badSyntax{
    "bad_syntax", Nature::Input, QT_TRANSLATE_NOOP("Engine", "This line is not valid TOML: `%1`."),
    QT_TRANSLATE_NOOP("Engine", "Write a header as [node.name] and a key as key = \"value\". Text needs straight "
                                "quotes, and so does a name with anything but a-z, A-Z, digits, _ and -.")};
inline const NoticeKind backslashInText{
    "backslash_in_text", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "This line is not valid TOML, where a backslash in double quotes begins an escape: `%1`."),
    QT_TRANSLATE_NOOP("Engine",
                      "Write a path with forward slashes, as in \"data/shop.db\", and other backslashes twice.")};
inline const NoticeKind unusualSpace{
    "unusual_space", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "This line has a no-break or wide space, as text from a web page often does: `%1`."),
    QT_TRANSLATE_NOOP("Engine", "Type its spaces again.")};
inline const NoticeKind definedTwice{"defined_twice", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "This is defined a second time: `%1`."),
                                     QT_TRANSLATE_NOOP("Engine", "Remove or rename one of the two.")};
inline const NoticeKind unnamedElement{
    "unnamed_element", Nature::Input, QT_TRANSLATE_NOOP("Engine", "This %1 has no name."),
    QT_TRANSLATE_NOOP("Engine", "Put its keys under a header such as [%1.my_name], in single brackets.")};
inline const NoticeKind mistypedKey{"mistyped_key", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "The key or section \"%1\" is not known."),
                                    QT_TRANSLATE_NOOP("Engine", "Did you mean \"%2\"?")};
inline const NoticeKind unknownKey{"unknown_key", Nature::Input,
                                   QT_TRANSLATE_NOOP("Engine", "The key or section \"%1\" is not known."),
                                   QT_TRANSLATE_NOOP("Engine", "Remove it, or use one of: %2.")};
inline const NoticeKind wrongChoice{"wrong_choice", Nature::Input, QT_TRANSLATE_NOOP("Engine", "\"%1\" cannot be %2."),
                                    QT_TRANSLATE_NOOP("Engine", "Use one of: %3.")};
inline const NoticeKind textExpected{"text_expected", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "\"%1\" takes text, not %2."),
                                     QT_TRANSLATE_NOOP("Engine", "Write it in double quotes.")};
inline const NoticeKind sizeExpected{
    "size_expected", Nature::Input, QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a size, not %2."),
    QT_TRANSLATE_NOOP("Engine", "Write a number and B, KB, MB, GB or TB in quotes, as in \"64MB\".")};
inline const NoticeKind rateExpected{
    "rate_expected", Nature::Input, QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a rate of 8kbit/s or more, not %2."),
    QT_TRANSLATE_NOOP("Engine", "Write it in quotes, as in \"100KB/s\" or \"512kbit/s\".")};
inline const NoticeKind durationExpected{
    "duration_expected", Nature::Input, QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a duration, not %2."),
    QT_TRANSLATE_NOOP("Engine", "Write a number and ms, s, m, h or d in quotes, as in \"15m\".")};
inline const NoticeKind intervalExpected{
    "interval_expected", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a duration above zero or \"never\", not %2."),
    QT_TRANSLATE_NOOP("Engine", "Write a number and ms, s, m, h or d in quotes, as in \"15m\".")};
inline const NoticeKind positionExpected{"position_expected", Nature::Input,
                                         QT_TRANSLATE_NOOP("Engine", "\"%1\" takes two numbers, not %2."),
                                         QT_TRANSLATE_NOOP("Engine", "Write them as in [420, -110].")};
inline const NoticeKind limitsExpected{
    "limits_expected", Nature::Input, QT_TRANSLATE_NOOP("Engine", "A node's \"%1\" takes its limits, not %2."),
    QT_TRANSLATE_NOOP("Engine", "Write them as in { memory = \"64MB\", max_size = \"10GB\" }.")};
inline const NoticeKind keysExpected{
    "keys_expected", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a list of columns for each table, not %2."),
    QT_TRANSLATE_NOOP("Engine", "Write them as in { orders = [\"region\", \"number\"] }.")};
inline const NoticeKind emptyTopology{
    "empty_topology", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "The topology has no nodes."),
    QT_TRANSLATE_NOOP("Engine", "Add a source and a target, and a propagation between them.")};

// The elements

inline const NoticeKind emptyName{"empty_name", Nature::Input, QT_TRANSLATE_NOOP("Engine", "An element has no name."),
                                  QT_TRANSLATE_NOOP("Engine", "Give it one.")};
inline const NoticeKind nameTooLong{
    "name_too_long", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "This name is too long to name a file in the state folder."),
    QT_TRANSLATE_NOOP("Engine", "Shorten it.")};
inline const NoticeKind duplicateName{
    "duplicate_name", Nature::Input, QT_TRANSLATE_NOOP("Engine", "Two elements are named \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Rename one: names are unique across all kinds of element.")};
inline const NoticeKind keyMissing{
    "key_missing", Nature::Input, QT_TRANSLATE_NOOP("Engine", "The key \"%1\" is missing or empty."),
    QT_TRANSLATE_NOOP("Engine", "Set it to the name of a node or, where it takes one, a queue.")};
inline const NoticeKind mistypedName{"mistyped_name", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "\"%1\" names \"%2\", which does not exist."),
                                     QT_TRANSLATE_NOOP("Engine", "Did you mean \"%3\"?")};
inline const NoticeKind unknownNode{"unknown_node", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "There is no node \"%1\"."),
                                    QT_TRANSLATE_NOOP("Engine", "Add it, or name a node that exists.")};
inline const NoticeKind unknownQueue{"unknown_queue", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "There is no node or queue \"%1\"."),
                                     QT_TRANSLATE_NOOP("Engine", "Add it, or name one that exists.")};
inline const NoticeKind relayHasNoDatabase{
    "relay_has_no_database", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" is a relay, which has no database to capture from or apply to."),
    QT_TRANSLATE_NOOP("Engine", "Give the node a database, or use another node.")};
inline const NoticeKind foreignQueue{
    "foreign_queue", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The queue \"%1\" is on the node \"%2\", not on \"%3\"."),
    QT_TRANSLATE_NOOP("Engine", "Use a queue of \"%3\", and join the two with a propagation.")};
inline const NoticeKind selfPropagation{"self_propagation", Nature::Input,
                                        QT_TRANSLATE_NOOP("Engine", "This propagation leads from \"%1\" to itself."),
                                        QT_TRANSLATE_NOOP("Engine", "Lead it to another node or queue, or remove it.")};
inline const NoticeKind duplicatePropagation{
    "duplicate_propagation", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" and \"%2\" both lead from \"%3\" to \"%4\"."),
    QT_TRANSLATE_NOOP("Engine", "Remove one of them.")};
inline const NoticeKind emptySubstituteKey{
    "empty_substitute_key", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The substitute key of the table \"%1\" has no columns."),
    QT_TRANSLATE_NOOP("Engine", "Name the columns that tell its rows apart, or remove it from \"keys\".")};
inline const NoticeKind twoRoutes{
    "two_routes", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Changes from \"%1\" would reach \"%2\" twice, since queues forward all that they "
                                "receive: through %3 and through %4."),
    QT_TRANSLATE_NOOP("Engine", "Remove a propagation from one of the two routes, or set forward = \"none\" on a node "
                                "between, which then sends only its own changes. In a mesh, set it on every node.")};
inline const NoticeKind appliedTwice{
    "applied_twice", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" and \"%2\" would both apply the changes from \"%3\" to the node \"%4\"."),
    QT_TRANSLATE_NOOP("Engine", "Remove one of the two applies.")};
inline const NoticeKind capturedTwice{
    "captured_twice", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" and \"%2\" would both send the changes of the node \"%3\" to the node \"%4\"."),
    QT_TRANSLATE_NOOP("Engine", "Remove one of the two captures, or lead them to different targets.")};
inline const NoticeKind captureReachesNothing{
    "capture_reaches_nothing", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "What \"%1\" captures reaches no apply."),
    QT_TRANSLATE_NOOP("Engine", "Lead propagations from its node to a target.")};
inline const NoticeKind applyNotReached{"apply_not_reached", Nature::Remark,
                                        QT_TRANSLATE_NOOP("Engine", "No capture reaches \"%1\"."),
                                        QT_TRANSLATE_NOOP("Engine", "Lead propagations from a source to its node.")};

// The databases

inline const NoticeKind sameDatabase{"same_database", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "The nodes \"%1\" and \"%2\" are the same file, %3."),
                                     QT_TRANSLATE_NOOP("Engine", "Choose another file for one of them.")};
inline const NoticeKind keyOfUnknownTable{
    "key_of_unknown_table", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "\"keys\" names the table \"%1\", which neither this apply's sources nor its target has."),
    QT_TRANSLATE_NOOP("Engine", "Correct the name, or remove it from \"keys\".")};
inline const NoticeKind keyOfUnknownColumn{
    "key_of_unknown_column", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The table \"%1\" has no column \"%2\" for its substitute key."),
    QT_TRANSLATE_NOOP("Engine", "Use some of: %3.")};
inline const NoticeKind noSuchTable{"no_such_table", Nature::Input,
                                    QT_TRANSLATE_NOOP("Engine", "No source of this apply has a table \"%1\"."),
                                    QT_TRANSLATE_NOOP("Engine", "Name some of: %2.")};
inline const NoticeKind tableWithoutKey{
    "table_without_key", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The table \"%1\" has no key, so its rows are told apart by all their columns, which "
                                "is slow and fails for equal rows."),
    QT_TRANSLATE_NOOP("Engine", "Give it a primary key, or give its applies a substitute key (the key \"keys\").")};

inline const NoticeKind countExpected{"count_expected", Nature::Input,
                                      QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a whole number, not %2."),
                                      QT_TRANSLATE_NOOP("Engine", "Write it without quotes, as in 10000.")};

inline const NoticeKind momentExpected{
    "moment_expected", Nature::Input, QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a date and time, not %2."),
    QT_TRANSLATE_NOOP("Engine", "Write it as in 2027-01-01T22:00:00Z, or without the Z for local time.")};

inline const NoticeKind scheduleExpected{
    "schedule_expected", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a schedule or the name of one, not %2."),
    QT_TRANSLATE_NOOP("Engine", "Write it as in { start = 2027-01-01T22:00:00Z, duration = \"2h\", every = \"1d\" }.")};

inline const NoticeKind rulesExpected{
    "rules_expected", Nature::Input, QT_TRANSLATE_NOOP("Engine", "\"%1\" takes a list of rules, and %2 is no rule."),
    QT_TRANSLATE_NOOP("Engine", "Write them as in [{ table = \"orders\" }, { table = \"invoice*\" }].")};

inline const NoticeKind handlersExpected{
    "handlers_expected", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%1\" takes handlers that each have a method, not %2."),
    QT_TRANSLATE_NOOP("Engine",
                      "Write them as in [{ table = \"stock\", method = \"maximum\", by = \"changed_at\" }].")};

inline const NoticeKind stepsExpected{
    "steps_expected", Nature::Input, QT_TRANSLATE_NOOP("Engine", "\"%1\" takes steps that each do one thing, not %2."),
    QT_TRANSLATE_NOOP("Engine", "Write them as in [{ drop_column = \"fax\" }, { rename_table = \"people\" }].")};

inline const NoticeKind pairExpected{"pair_expected", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "\"%1\" takes the old name and the new, not %2."),
                                     QT_TRANSLATE_NOOP("Engine", "Write them as in [\"Email\", \"mail\"].")};

} // namespace redoweave::notices
