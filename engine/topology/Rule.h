#pragma once

#include <optional>
#include <string>
#include <vector>

namespace redoweave {

enum class RuleOperation { Insert, Update, Delete, Truncate, Ddl, Message };

/// One step of a transformation.
struct Step {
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
    /// Any number for KeepColumns, the old and the new for RenameColumn, and otherwise one. Those of KeepColumns,
    /// DropColumn and SetColumn may be patterns.
    std::vector<std::string> names;
    std::string type;       ///< Of an added column.
    std::string value;      ///< The expression of an added or set column. Empty for NULL.
    bool leadsKeys = false; ///< The added column is an apply's origin column. No file says this.

    bool operator==(const Step&) const = default;
};

/// What is absent or empty matches everything.
struct Rule {
    std::optional<std::string> schema; ///< A name or a pattern, as are `table`, `origin` and `tag`.
    std::optional<std::string> table;
    std::optional<std::vector<RuleOperation>> operations;
    std::optional<std::string> origin;
    std::optional<std::string> tag;
    std::string when;
    std::string subset;
    std::vector<Step> transform;
    std::string note;
    std::string handler;   ///< SQL that an apply runs in place of what this matches.
    std::string enqueueTo; ///< A queue on which it also puts that.
    bool execute = true;

    /// Whether it has an apply do anything but execute what it matches.
    [[nodiscard]] bool acts() const { return !handler.empty() || !enqueueTo.empty() || !execute; }
    bool operator==(const Rule&) const = default;
};

/// An element's own rules, or the name of a rule set.
struct RuleList {
    std::vector<Rule> rules;
    std::string ruleSet;

    bool operator==(const RuleList&) const = default;
};

struct RuleSets {
    std::optional<RuleList> include; ///< Absent, it passes everything; empty, nothing.
    std::optional<RuleList> exclude;

    bool operator==(const RuleSets&) const = default;
};

/// Whom a rule set or a function serves. With no owner, everyone.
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
    std::vector<Step> steps;
    std::string note;
    Ownership ownership;

    bool operator==(const FunctionSpec&) const = default;
};

} // namespace redoweave
