#include "engine/rules/Matching.h"

#include "engine/base/Bytes.h"
#include "engine/base/SqlText.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <tuple>

namespace redoweave {
namespace {

const Rule everything;

bool takesAll(const Rule& rule, bool tagKnown) {
    return rule.when.empty() && rule.subset.empty() && (tagKnown || !rule.tag);
}

bool sameRows(const Rule* left, const Rule* right) {
    return left->when == right->when && left->subset == right->subset && left->tag == right->tag;
}

/// Whether each rule of `some` has one with the same effect among `all`.
bool within(const std::vector<const Rule*>& some, const std::vector<const Rule*>& all) {
    return std::ranges::all_of(some, [&](const Rule* rule) {
        return std::ranges::any_of(all, [&](const Rule* other) { return sameEffect(rule, other); });
    });
}

/// Whether `now` takes the steps of `before`, and then at most drops columns.
bool yieldsNoMore(const Rule* before, const Rule* now) {
    const auto [old, added] =
        std::mismatch(before->transform.begin(), before->transform.end(), now->transform.begin(), now->transform.end());
    return old == before->transform.end() && std::all_of(added, now->transform.end(), [](const TransformStep& step) {
               return step.kind == TransformStep::Kind::DropColumn || step.kind == TransformStep::Kind::KeepColumns;
           });
}

bool admitsNoMore(const Deciders& before, const Deciders& now) {
    // Each row that a rule takes now was taken before by a rule with the same conditions, by one with none, or by an
    // earlier rule than those, unless that earlier rule still comes first.
    const auto tookBefore = [&](auto rule) {
        for (const Rule* old : before.admitting) {
            const bool stillFirst =
                std::any_of(now.admitting.begin(), rule, [&](const Rule* earlier) { return sameRows(old, earlier); });
            if (!stillFirst && !yieldsNoMore(old, *rule)) {
                return false;
            }
            if (sameRows(old, *rule) || takesAll(*old, false)) {
                return true;
            }
        }
        return false;
    };
    for (auto rule = now.admitting.begin(); rule != now.admitting.end(); ++rule) {
        if (!tookBefore(rule)) {
            return false;
        }
    }
    return now.admitting.empty() || within(before.narrowing, now.narrowing);
}

/// The names under which changes of these kinds to the tables `names` come out of one element.
std::vector<TableName> namesAfterOne(const ElementRules& rules, const std::string& origin,
                                     const std::vector<TableName>& names, std::span<const RuleOperation> operations) {
    std::vector<TableName> after;
    for (const TableName& name : names) {
        for (const RuleOperation operation : operations) {
            for (const Rule* rule : decidersOf(rules, origin, name, operation).admitting) {
                appendOnce(after, name.after(rule->transform));
            }
        }
    }
    return after;
}

/// What a route does to a table's inserts.
struct RouteEffects {
    RouteEffects(const std::vector<ElementRules>& route, const std::string& origin, const TableName& table)
        : names{table} {
        for (const ElementRules& rules : route) {
            for (const TableName& name : names) {
                Deciders deciders = decidersOf(rules, origin, name, RuleOperation::Insert);
                if (!deciders.narrowing.empty() || deciders.admitting.size() != 1 ||
                    !sameEffect(deciders.admitting.front(), &everything)) {
                    steps.push_back(std::move(deciders));
                }
            }
            names = namesAfterOne(rules, origin, names, std::array{RuleOperation::Insert});
        }
    }

    std::vector<Deciders> steps;  ///< One for each element, except those that pass every insert unchanged.
    std::vector<TableName> names; ///< The table's names at the route's end.
};

bool namesAtPresent(const Rule& rule, const TableName& table) {
    const auto fits = [&](const std::string& schema, const std::string& bare) {
        const bool withSchema = rule.table && rule.table->find('.') != std::string::npos;
        return (!rule.schema ||
                (schema.empty() ? sql::fits("main", *rule.schema) ||
                                      ((table.qualified || table.guessed) && sql::fits("public", *rule.schema))
                                : sql::fits(schema, *rule.schema))) &&
               (!rule.table || sql::fits(bare, *rule.table) || (withSchema && sql::fits(table.name, *rule.table)));
    };
    return fits(table.schema, table.bare()) || (table.guessed && fits({}, table.name));
}

std::vector<const Rule*> positiveRulesFor(const ElementRules& rules, const std::string& origin,
                                          const TableName& table) {
    return allWhere(rules.include ? pointersTo(*rules.include) : std::vector<const Rule*>(),
                    [&](const Rule* rule) { return namesAtPresent(*rule, table) && namesOrigin(*rule, origin); });
}

/// Ranks the positive rules for one of a renamed table's names. Those of the highest rank decide the table.
auto rankOf(const std::vector<const Rule*>& rules, bool present, const Rule* first) {
    const auto end =
        std::ranges::find_if(rules, [](const Rule* rule) { return takesAll(*rule, false) && !rule->operations; });
    const bool hides = std::any_of(rules.begin(), end + (end != rules.end() ? 1 : 0),
                                   [](const Rule* rule) { return hidesSomething(*rule); });
    const bool decided = present && !rules.empty() && namesOneTable(*rules.front());
    return std::tuple(!rules.empty(), hides, decided, rules.empty() ? 0 : first - rules.front());
}

} // namespace

bool namesTable(const Rule& rule, const TableName& table) {
    return namesAtPresent(rule, table) ||
           std::ranges::any_of(table.formers(), [&](const TableName& former) { return namesAtPresent(rule, former); });
}

bool hidesSomething(const Rule& rule) {
    return !rule.when.empty() || !rule.subset.empty() ||
           std::ranges::any_of(rule.transform, [](const TransformStep& step) {
               return step.kind == TransformStep::Kind::KeepColumns || step.kind == TransformStep::Kind::DropColumn ||
                      step.kind == TransformStep::Kind::SetColumn;
           });
}

bool protects(const Rule& rule, bool negative) {
    return negative ? !rule.tag && namesOperation(rule, RuleOperation::Insert) : hidesSomething(rule);
}

bool discardsAll(const Rule& rule) {
    return takesAll(rule, false) && namesOperation(rule, RuleOperation::Insert);
}

bool isNamedInFull(const ElementRules& rules, const std::string& origin, const TableName& table) {
    const std::vector<const Rule*> found = positiveRulesFor(rules, origin, table);
    bool exact = false;
    bool shadowed = false;
    for (const Rule* rule : found) {
        // A rule that would hide something and is never reached has not settled what its author meant it to.
        if (namesOneTable(*rule) && shadowed && !exact && hidesSomething(*rule)) {
            return false;
        }
        exact = exact || namesOneTable(*rule);
        shadowed = shadowed || (takesAll(*rule, false) && !rule->operations);
    }
    return exact;
}

TableRules::TableRules(const ElementRules& rules, const std::string& origin, const TableName& table)
    : include(positiveRulesFor(rules, origin, table)) {
    const bool renamed = !table.ancestry.formerNames.empty();
    const bool decided = renamed && isNamedInFull(rules, origin, table);
    for (const Rule& rule : rules.exclude) {
        // A pattern such as tmp_* may be meant for the name and not for the table. withholding() asks the user then.
        const bool follows = renamed && (!discardsAll(rule) || (namesOneTable(rule) && !decided));
        if (namesOrigin(rule, origin) && (follows ? namesTable(rule, table) : namesAtPresent(rule, table))) {
            exclude.push_back(&rule);
        }
    }
    // RuleFilter lets the retired rules decide such a table, so all that asks what is hidden must see them too.
    const auto putFirst = [&](const std::vector<Rule>& retired, std::vector<const Rule*>& list) {
        for (const Rule& rule : retired | std::views::reverse) {
            if (!renamed && namesAtPresent(rule, table) && namesOrigin(rule, origin)) {
                list.insert(list.begin(), &rule);
            }
        }
    };
    putFirst(rules.retired.include, include);
    putFirst(rules.retired.exclude, exclude);
    if (!renamed || !rules.include) {
        return;
    }
    auto best = rankOf(include, true, rules.include->data());
    for (const TableName& former : table.formers()) {
        std::vector<const Rule*> found = positiveRulesFor(rules, origin, former);
        if (const auto rank = rankOf(found, false, rules.include->data()); rank > best) {
            best = rank;
            include = std::move(found);
        }
    }
}

bool namesOrigin(const Rule& rule, const std::string& origin) {
    return !rule.origin || *rule.origin == origin ||
           (rule.origin->find('*') != std::string::npos && sql::fits(origin, *rule.origin));
}

bool namesOperation(const Rule& rule, RuleOperation operation) {
    return !rule.operations || contains(*rule.operations, operation);
}

bool namesTag(const Rule& rule, const std::string& tag) {
    return !rule.tag || *rule.tag == tag ||
           (!tag.empty() && rule.tag->find('*') != std::string::npos && sql::fits(tag, *rule.tag));
}

RuleMark markOf(Rule rule) {
    if (!rule.acts() && rule.transform.empty() && rule.subset.empty()) {
        return 0;
    }
    rule.handler.clear();
    rule.enqueueTo.clear();
    rule.execute = true;
    return hashOf(formatRules({{"rule", std::vector{std::move(rule)}}})) | 1U;
}

bool sameEffect(const Rule* left, const Rule* right) {
    return sameRows(left, right) && left->transform == right->transform;
}

bool namesOneTable(const Rule& rule) {
    return rule.table && rule.table->find('*') == std::string::npos;
}

Deciders decidersOf(const ElementRules& rules, const std::string& origin, const TableName& table,
                    RuleOperation operation, const std::optional<std::string>& tag,
                    const std::function<bool(const Rule&)>& applies) {
    const auto concerns = [&](const Rule& rule) {
        return namesOperation(rule, operation) && (!tag || namesTag(rule, *tag)) && (!applies || applies(rule));
    };
    const TableRules own(rules, origin, table);
    Deciders deciders;
    for (const Rule* rule : own.exclude) {
        if (concerns(*rule)) {
            if (takesAll(*rule, tag.has_value())) {
                return {};
            }
            deciders.narrowing.push_back(rule);
        }
    }
    if (!rules.include) {
        deciders.admitting.push_back(&everything);
        return deciders;
    }
    for (const Rule* rule : own.include) {
        if (concerns(*rule)) {
            deciders.admitting.push_back(rule);
            if (takesAll(*rule, tag.has_value())) {
                break;
            }
        }
    }
    return deciders;
}

bool passesWhole(const ElementRules& rules, const std::string& origin, const TableName& table,
                 const std::optional<std::string>& tag) {
    // A negative rule for some changes to any table is not aimed at this one.
    const auto aimed = [&](const Rule& rule) {
        const bool negative = std::ranges::any_of(rules.exclude, [&](const Rule& other) { return &other == &rule; });
        return !negative || rule.table || (!rule.operations && rule.when.empty());
    };
    return std::ranges::all_of(rowOperations, [&](RuleOperation operation) {
        const Deciders deciders = decidersOf(rules, origin, table, operation, tag, aimed);
        const auto whole = [](const Rule* rule) {
            return takesAll(*rule, true) && rule->transform.empty() && rule->handler.empty() && rule->execute;
        };
        return !deciders.admitting.empty() && std::ranges::all_of(deciders.admitting, whole) &&
               std::ranges::all_of(deciders.narrowing, whole);
    });
}

std::vector<std::string> namesAfter(const std::vector<ElementRules>& route, const std::string& origin,
                                    const TableName& table) {
    std::vector<TableName> names{table};
    for (const ElementRules& rules : route) {
        names = namesAfterOne(rules, origin, names, rowOperations);
    }
    std::vector<std::string> result;
    appendAllOnce(result, mapEach(names, &TableName::name));
    return result;
}

bool admitsMore(const std::vector<ElementRules>& before, const std::vector<ElementRules>& now,
                const std::string& origin, const TableName& table) {
    const std::vector<Deciders> old = RouteEffects(before, origin, table).steps;
    const RouteEffects current(now, origin, table);
    if (current.names.empty()) {
        return false;
    }
    auto next = old.begin();
    for (const Deciders& effect : current.steps) {
        if (next != old.end() && admitsNoMore(*next, effect)) {
            ++next;
        } else if (!admitsNoMore({{&everything}}, effect)) {
            return true;
        }
    }
    return next != old.end();
}

} // namespace redoweave
