#pragma once

#include "engine/rules/TableName.h"
#include "engine/topology/ElementRules.h"

#include <array>
#include <functional>

/// Pure functions that match rules by names alone, without looking at a row. Rule pointers in results point into the
/// ElementRules given, which must outlive them.
namespace redoweave {

inline constexpr std::array rowOperations{RuleOperation::Insert, RuleOperation::Update, RuleOperation::Delete};

/// Whether a rule's schema and table patterns match the table, by its present name or a former one. The default schema
/// is both `main` and `public`, and a table may be given with its schema in front.
bool namesTable(const Rule& rule, const TableName& table);
bool namesOrigin(const Rule& rule, const std::string& origin);
bool namesOperation(const Rule& rule, RuleOperation operation);
/// Only the empty pattern fits a transaction with no tag.
bool namesTag(const Rule& rule, const std::string& tag);

/// Whether a rule is meant for one table alone. A column that its expressions lack is then an error, whereas a rule for
/// many tables does not match such a table.
bool namesOneTable(const Rule& rule);

/// A hash that identifies the rule on the LCRs which an apply admits by it. It ignores `handler`, `enqueue_to` and
/// `execute`, and so outlasts an edit of those. 0 for a rule that neither acts nor changes anything.
RuleMark markOf(Rule rule);

/// Whether two rules have the same conditions, tag and transformation.
bool sameEffect(const Rule* left, const Rule* right);

/// Whether a positive rule leaves rows behind, or drops or sets columns.
bool hidesSomething(const Rule& rule);
/// Whether a rule hides values. A negative rule that only keeps deletes or tags out does not.
bool protects(const Rule& rule, bool negative);
/// Whether a negative rule discards all of a table.
bool discardsAll(const Rule& rule);
/// Whether a positive rule gives the table's present name in full, by which the user has decided about this very table.
bool isNamedInFull(const ElementRules& rules, const std::string& origin, const TableName& table);

/// The rules of one element that are about one table of an origin, in order.
///
/// A renamed table stays under the negative rules of all its names, and under the positive rules of one: a name whose
/// rules hide something before any other, and of several the one that the list comes to first.
struct TableRules {
    TableRules(const ElementRules& rules, const std::string& origin, const TableName& table);

    std::vector<const Rule*> exclude;
    std::vector<const Rule*> include;
};

/// The rules that decide whether and how one kind of change to one table passes an element.
struct Deciders {
    /// The positive rules in order, up to the first with no condition. Empty where no such change can pass. Where there
    /// is no positive rule set, one rule that passes everything.
    std::vector<const Rule*> admitting;
    std::vector<const Rule*> narrowing; ///< The negative rules that discard some of the changes, but not all.
};

/// Without `tag`, decides for transactions with any tag or none. Rules for which `applies` is false are ignored.
Deciders decidersOf(const ElementRules& rules, const std::string& origin, const TableName& table,
                    RuleOperation operation, const std::optional<std::string>& tag = std::nullopt,
                    const std::function<bool(const Rule&)>& applies = {});

/// Whether a virtual table passes, with the shadow tables that hold its data. Those are useless unless they are
/// complete, so the rule that admits the virtual table must take all of it unchanged.
bool passesWhole(const ElementRules& rules, const std::string& origin, const TableName& table,
                 const std::optional<std::string>& tag = std::nullopt);

/// The names under which one of the origin's tables can come out of these rules, one element after another.
std::vector<std::string> namesAfter(const std::vector<ElementRules>& route, const std::string& origin,
                                    const TableName& table);

/// Whether `now` may deliver rows or values of a table that `before` did not.
bool admitsMore(const std::vector<ElementRules>& before, const std::vector<ElementRules>& now,
                const std::string& origin, const TableName& table);

} // namespace redoweave
