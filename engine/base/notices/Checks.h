#pragma once

#include "engine/base/Notice.h"

/// Notices from `check` about how a topology's elements work together.
namespace redoweave::notices {

// Names, schedules and nodes

inline const NoticeKind unknownRuleSet{
    "unknown_rule_set", Nature::Input, QT_TRANSLATE_NOOP("Engine", "There is no rule set \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Add it under [rule_set.NAME], or write the rules here as a list.")};
inline const NoticeKind unknownFunction{
    "unknown_function", Nature::Input, QT_TRANSLATE_NOOP("Engine", "There is no function \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Add it under [function.NAME], or write its steps here.")};
inline const NoticeKind unknownSchedule{
    "unknown_schedule", Nature::Input, QT_TRANSLATE_NOOP("Engine", "There is no schedule \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Add it under [schedule.NAME], or give the propagation a schedule of its own.")};
inline const NoticeKind functionCallsItself{
    "function_calls_itself", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The function \"%1\" calls itself by way of \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Remove this step.")};
inline const NoticeKind tooManySteps{
    "too_many_steps", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "The rule takes more than %1 steps, counting each call of a function and its steps."),
    QT_TRANSLATE_NOOP("Engine", "Call fewer functions, or name several columns in one step.")};
inline const NoticeKind unknownTimeZone{
    "unknown_time_zone", Nature::Input, QT_TRANSLATE_NOOP("Engine", "This machine knows no time zone \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Use a name such as \"Europe/Berlin\" or \"UTC\", or remove the key for local time.")};
inline const NoticeKind zeroDuration{"zero_duration", Nature::Input,
                                     QT_TRANSLATE_NOOP("Engine", "The schedule's \"%1\" is zero."),
                                     QT_TRANSLATE_NOOP("Engine", "Give it a length, as in \"15m\", or remove it.")};
inline const NoticeKind windowNeverCloses{
    "window_never_closes", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "This schedule repeats, but its window never closes."),
    QT_TRANSLATE_NOOP("Engine", "Give it a \"duration\" shorter than \"every\", or remove \"every\".")};
inline const NoticeKind windowPassed{
    "window_passed", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The only window of this schedule has passed, so nothing more will be sent."),
    QT_TRANSLATE_NOOP("Engine", "Set a later \"start\", or add \"every\" to repeat it.")};
inline const NoticeKind forwardNeedsBoth{
    "forward_needs_both", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "\"%1\" has forward = \"apply\", which needs both an apply and a capture on that node."),
    QT_TRANSLATE_NOOP("Engine", "Add the one that is missing, or set forward = \"queue\".")};

// Ways

inline const NoticeKind twoWays{
    "two_ways", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Changes from \"%1\" would reach \"%2\" twice, since \"%5\" captures again what it "
                                "applies: through %3 and through %4."),
    QT_TRANSLATE_NOOP("Engine", "Set forward = \"none\" on \"%5\", or remove a propagation from one of the two ways.")};
inline const NoticeKind twoWaysWithRules{
    "two_ways_with_rules", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Changes from \"%1\" can reach \"%2\" twice, since \"%5\" captures again what it "
                                "applies: through %3 and through %4."),
    QT_TRANSLATE_NOOP("Engine",
                      "Make sure that the rules let each row take one way only, or set forward = \"none\" on \"%5\".")};
inline const NoticeKind carriesNothing{
    "carries_nothing", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "\"%1\" carries nothing, since \"%2\" does not forward by queue and no capture there feeds it."),
    QT_TRANSLATE_NOOP("Engine", "Set forward = \"queue\" on \"%2\", or remove the propagation.")};
inline const NoticeKind relayFeedsSiblings{
    "relay_feeds_siblings", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "The relay \"%1\" sends the rows of each source to the others too, such as those of \"%2\" to \"%3\"."),
    QT_TRANSLATE_NOOP("Engine", "To stop that, give \"%4\" and its like a rule such as include = [{ origin = \"NODE\" "
                                "}]. If it is meant, say so with origin = \"*\".")};
inline const NoticeKind replaceOnCycle{
    "replace_on_cycle", Nature::Input,
    QT_TRANSLATE_NOOP(
        "Engine", "instantiate = \"replace\" would empty the tables of \"%1\", which also sends its rows to \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Use \"copy\" or \"none\" where changes go both ways.")};
inline const NoticeKind replaceOnSharedTable{
    "replace_on_shared_table", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "Both \"%2\" and \"%3\" fill the table \"%1\", so with instantiate = \"replace\" one "
                                "would wipe the other's rows."),
    QT_TRANSLATE_NOOP("Engine", "Set origin_column on the apply, or use instantiate = \"copy\".")};
inline const NoticeKind capturesOverlap{
    "captures_overlap", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Both \"%1\" and \"%2\" send the table \"%3\" to the node \"%4\"."),
    QT_TRANSLATE_NOOP("Engine", "Make sure that their rules let each row through one of them only.")};
inline const NoticeKind sameIds{
    "same_ids", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "\"%2\" and \"%3\" each number the new rows of \"%1\" by themselves, so their ids will collide at \"%4\"."),
    QT_TRANSLATE_NOOP("Engine", "Have the applications choose ids that cannot meet. Where sources only feed a common "
                                "target, set origin_column on its apply.")};

// Rules

inline const NoticeKind onlyInPositiveSet{
    "only_in_positive_set", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "\"%2\" has a negative rule with \"%1\", which only a positive rule can have."),
    QT_TRANSLATE_NOOP("Engine", "Move the rule to \"include\", or choose the rows to discard with \"when\".")};
inline const NoticeKind stepLacksName{"step_lacks_name", Nature::Input,
                                      QT_TRANSLATE_NOOP("Engine", "The step \"%1\" has no name to work on."),
                                      QT_TRANSLATE_NOOP("Engine", "Give it one, or remove the step.")};
inline const NoticeKind reservedName{
    "reserved_name", Nature::Input, QT_TRANSLATE_NOOP("Engine", "The name \"%1\" is reserved for SQLite or Redoweave."),
    QT_TRANSLATE_NOOP("Engine", "Choose one that does not begin with sqlite_ or _redoweave.")};
inline const NoticeKind badColumnType{
    "bad_column_type", Nature::Input, QT_TRANSLATE_NOOP("Engine", "`%2` is no type for the added column \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Write a type alone, as in \"TEXT\" or \"DECIMAL(10, 2)\", with no constraint.")};
inline const NoticeKind passesNothing{
    "passes_nothing", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "The rules of \"%1\" pass nothing."),
    QT_TRANSLATE_NOOP(
        "Engine",
        "Add a rule to \"include\" or remove that key, and narrow any negative rule that matches everything.")};
inline const NoticeKind ruleMatchesNothing{
    "rule_matches_nothing", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "This rule has an empty list of operations, so it never matches."),
    QT_TRANSLATE_NOOP("Engine", "Name some, or remove \"operations\" to match all.")};
inline const NoticeKind ruleShadowed{
    "rule_shadowed", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "Rule %1 is never used, since rule %2 comes first and matches all that it does."),
    QT_TRANSLATE_NOOP("Engine", "Move it before that rule, or remove it.")};
inline const NoticeKind ruleOverruled{
    "rule_overruled", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine",
                      "Rule %1 is never used, since negative rule %2 of \"%3\" discards all that it matches."),
    QT_TRANSLATE_NOOP("Engine", "Narrow the negative rule, which always wins, or remove this one.")};
inline const NoticeKind ruleNamesNoSchema{
    "rule_names_no_schema", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "This rule names the schema \"%1\", but a SQLite database has only \"main\"."),
    QT_TRANSLATE_NOOP("Engine", "Remove \"schema\" from the rule.")};
inline const NoticeKind ruleNamesNoOrigin{
    "rule_names_no_origin", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "No change from an origin \"%1\" comes to this rule."),
    QT_TRANSLATE_NOOP("Engine", "Name one of the origins that do: %2.")};
inline const NoticeKind ruleNamesNoTable{
    "rule_names_no_table", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "No table \"%1\" comes to this rule."),
    QT_TRANSLATE_NOOP("Engine",
                      "Unless it is yet to be created, name one that does, as it is called at this point: %2.")};
inline const NoticeKind ruleLacksColumn{
    "rule_lacks_column", Nature::Input,
    QT_TRANSLATE_NOOP("Engine",
                      "This rule uses the column \"%1\", which the table \"%2\" does not have at this point."),
    QT_TRANSLATE_NOOP("Engine", "Use one of: %3.")};
inline const NoticeKind noTableHasColumn{
    "no_table_has_column", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "This rule uses the column \"%1\", which no table that comes to it has."),
    QT_TRANSLATE_NOOP("Engine", "Correct the name. Text takes single quotes, and generated columns are not captured.")};
inline const NoticeKind patternFindsNoColumn{
    "pattern_finds_no_column", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "No table that this rule matches has a column \"%1\"."),
    QT_TRANSLATE_NOOP("Engine", "Correct the name, unless the column is yet to be added.")};
inline const NoticeKind needsLogging{
    "needs_logging", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "This needs the column \"%2\" of the table \"%1\" in every update or delete, but "
                                "\"%3\" logs only keys and changed columns."),
    QT_TRANSLATE_NOOP("Engine", "Set supplemental_logging = \"all\" on \"%3\".")};
inline const NoticeKind keyDropped{
    "key_dropped", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "This rule drops the key of the table \"%1\", so its rows are told apart by all their other columns."),
    QT_TRANSLATE_NOOP("Engine", "Keep %2, or give the apply a substitute key (the key \"keys\").")};
inline const NoticeKind virtualTableLeftOut{
    "virtual_table_left_out", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "The virtual table \"%1\" is left out, since it can only pass whole and unchanged."),
    QT_TRANSLATE_NOOP("Engine", "Admit it by a rule of its own before this one, or exclude it.")};
inline const NoticeKind virtualTableLeaks{
    "virtual_table_leaks", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "The virtual table \"%1\" passes whole, and so reveals what the rules hold back of its content table \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Exclude \"%1\" too.")};

// Applies

inline const NoticeKind originColumnExists{"origin_column_exists", Nature::Input,
                                           QT_TRANSLATE_NOOP("Engine", "The table \"%1\" already has a column \"%2\"."),
                                           QT_TRANSLATE_NOOP("Engine", "Choose another name for origin_column.")};
inline const NoticeKind handlerNeedsBy{"handler_needs_by", Nature::Input,
                                       QT_TRANSLATE_NOOP("Engine", "The method \"%1\" needs a column to compare."),
                                       QT_TRANSLATE_NOOP("Engine", "Name it with \"by\", as in by = \"changed_at\".")};
inline const NoticeKind handlerLacksColumn{
    "handler_lacks_column", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "This handler names the column \"%1\", which the table \"%2\" does not have."),
    QT_TRANSLATE_NOOP("Engine", "Use one of: %3.")};
inline const NoticeKind handlerOnKey{
    "handler_on_key", Nature::Input,
    QT_TRANSLATE_NOOP("Engine", "This handler names \"%1\", which is part of the key of the table \"%2\"."),
    QT_TRANSLATE_NOOP("Engine", "Remove it from \"columns\": the key is how the row is found.")};
inline const NoticeKind handlerNamesNoTable{
    "handler_names_no_table", Nature::Remark, QT_TRANSLATE_NOOP("Engine", "No table \"%1\" comes to this handler."),
    QT_TRANSLATE_NOOP("Engine", "Unless it is yet to be created, name one that does, as the target calls it: %2.")};
inline const NoticeKind handlersSwap{
    "handlers_swap", Nature::Remark,
    QT_TRANSLATE_NOOP("Engine", "\"%2\" and \"%3\" both resolve conflicts in \"%1\" by \"%4\", so the two sides would "
                                "end with different values."),
    QT_TRANSLATE_NOOP("Engine",
                      "Use \"maximum\" or \"minimum\" on both, or \"overwrite\" on one and \"discard\" on the other.")};
inline const NoticeKind handlersDiffer{
    "handlers_differ", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine",
        "\"%2\" and \"%3\" resolve conflicts in \"%1\" differently, so the two sides may end with different values."),
    QT_TRANSLATE_NOOP("Engine", "Give both the same handlers.")};
inline const NoticeKind handlerOneSided{
    "handler_one_sided", Nature::Remark,
    QT_TRANSLATE_NOOP(
        "Engine", "\"%2\" resolves conflicts in \"%1\", but \"%3\" does not, and would put each in its error queue."),
    QT_TRANSLATE_NOOP("Engine", "Give \"%3\" a matching handler.")};

} // namespace redoweave::notices
