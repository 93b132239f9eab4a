#pragma once

#include <optional>
#include <string>
#include <vector>

namespace redoweave {

enum class RuleOperation { Insert, Update, Delete, Truncate, Ddl, Message };

/// One step of a rule's transformation, which changes a table's columns or its name.
struct TransformStep {
    enum class Kind {
        KeepColumns,
        DropColumn,
        RenameColumn,
        AddColumn,
        SetColumn,
        RenameTable,
        RenameSchema,
        Function
    };

    Kind kind = Kind::DropColumn;
    /// Any number of columns for KeepColumns, the old and the new name for RenameColumn, and otherwise one name. Those
    /// of KeepColumns, DropColumn and SetColumn may be patterns.
    std::vector<std::string> names;
    std::string type;       ///< Of an added column.
    std::string value;      ///< The expression of an added or set column. Empty for NULL.
    bool leadsKeys = false; ///< The added column is an apply's origin column. Never set from a file.

    bool operator==(const TransformStep&) const = default;
};

/// Selects LCRs and messages, and says how to transform and handle them. An absent or empty test matches everything.
struct Rule {
    std::optional<std::string> schema; ///< A name or a pattern, as are `table`, `origin` and `tag`.
    std::optional<std::string> table;
    std::optional<std::vector<RuleOperation>> operations;
    std::optional<std::string> origin;
    std::optional<std::string> tag;
    std::string when;   ///< A SQL condition on `old.COLUMN`, `new.COLUMN` and `payload`.
    std::string subset; ///< A SQL condition on bare column names, which selects the rows to replicate.
    std::vector<TransformStep> transform;
    std::string note;
    std::string handler;   ///< SQL that an apply runs instead of executing a match.
    std::string enqueueTo; ///< A queue on which an apply also enqueues a match.
    bool execute = true;

    /// Whether the rule makes an apply do anything other than just execute what it matches.
    [[nodiscard]] bool acts() const { return !handler.empty() || !enqueueTo.empty() || !execute; }
    bool operator==(const Rule&) const = default;
};

/// An element's own rules, or the name of a rule set.
struct RuleList {
    std::vector<Rule> rules;
    std::string ruleSet;

    bool operator==(const RuleList&) const = default;
};

/// An element's former rules for tables whose new names an edit has put in their place. They still decide the changes
/// that were made under the old names, which may wait in a log or a queue for any length of time.
struct RetiredRules {
    std::vector<Rule> include;
    std::vector<Rule> exclude;

    [[nodiscard]] bool empty() const { return include.empty() && exclude.empty(); }
    bool operator==(const RetiredRules&) const = default;
};

/// The positive and the negative rules of one element.
struct RuleSets {
    std::optional<RuleList> include; ///< If absent, everything passes; if empty, nothing does.
    std::optional<RuleList> exclude;
    RetiredRules retired; ///< Set by a running engine, and never from a file.

    bool operator==(const RuleSets&) const = default;
};

/// Who may use a rule set or a function: its owner and those in `execute`. With no owner, everyone may.
struct Ownership {
    std::string owner;
    std::vector<std::string> execute;

    bool operator==(const Ownership&) const = default;
};

struct RuleSetSpec {
    std::string name;
    std::vector<Rule> rules;
    std::string note;
    Ownership ownership;

    bool operator==(const RuleSetSpec&) const = default;
};

struct FunctionSpec {
    std::string name;
    std::vector<TransformStep> steps;
    std::string note;
    Ownership ownership;

    bool operator==(const FunctionSpec&) const = default;
};

} // namespace redoweave
