#include "engine/rules/Matching.h"

#include "engine/support/Bytes.h"
#include "engine/support/SqlText.h"

#include <algorithm>
#include <array>

namespace redoweave {
namespace {

const Rule everything;

bool takesAll(const Rule& rule, bool tagKnown) {
    return rule.when.empty() && rule.subset.empty() && (tagKnown || !rule.tag);
}

bool sameRows(const Rule* left, const Rule* right) {
    return left->when == right->when && left->subset == right->subset && left->tag == right->tag;
}

/// Whether each rule of `some` has its like among `all`.
bool within(const std::vector<const Rule*>& some, const std::vector<const Rule*>& all) {
    return std::all_of(some.begin(), some.end(), [&](const Rule* rule) {
        return std::any_of(all.begin(), all.end(), [&](const Rule* other) { return sameEffect(rule, other); });
    });
}

/// Whether `now` takes the steps of `before`, and then at most drops columns.
bool yieldsNoMore(const Rule* before, const Rule* now) {
    const auto [old, added] =
        std::mismatch(before->transform.begin(), before->transform.end(), now->transform.begin(), now->transform.end());
    return old == before->transform.end() && std::all_of(added, now->transform.end(), [](const Step& step) {
               return step.kind == Step::Kind::DropColumn || step.kind == Step::Kind::KeepColumns;
           });
}

bool admitsNoMore(const Deciders& before, const Deciders& now) {
    // Each row that a rule takes now was taken by its like, by a rule that took all, or by one before those, unless
    // that one still comes first.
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
                                     const std::vector<TableName>& names,
                                     std::initializer_list<RuleOperation> operations) {
    std::vector<TableName> after;
    for (const TableName& name : names) {
        for (const RuleOperation operation : operations) {
            for (const Rule* rule : decidersOf(rules, origin, name, operation).admitting) {
                if (const TableName next = name.after(rule->transform);
                    std::count(after.begin(), after.end(), next) == 0) {
                    after.push_back(next);
                }
            }
        }
    }
    return after;
}

/// What a route does to a table's inserts.
struct Effects {
    Effects(const std::vector<ElementRules>& route, const std::string& origin, const std::string& table)
        : names{table} {
        for (const ElementRules& rules : route) {
            for (const TableName& name : names) {
                Deciders deciders = decidersOf(rules, origin, name, RuleOperation::Insert);
                if (!deciders.narrowing.empty() || deciders.admitting.size() != 1 ||
                    !sameEffect(deciders.admitting.front(), &everything)) {
                    steps.push_back(std::move(deciders));
                }
            }
            names = namesAfterOne(rules, origin, names, {RuleOperation::Insert});
        }
    }

    std::vector<Deciders> steps;  ///< Leaving out the elements that pass them all unchanged.
    std::vector<TableName> names; ///< At its end.
};

} // namespace

bool namesTable(const Rule& rule, const TableName& table) {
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

bool namesOrigin(const Rule& rule, const std::string& origin) {
    return !rule.origin || *rule.origin == origin ||
           (rule.origin->find('*') != std::string::npos && sql::fits(origin, *rule.origin));
}

bool namesOperation(const Rule& rule, RuleOperation operation) {
    return !rule.operations || std::count(rule.operations->begin(), rule.operations->end(), operation) > 0;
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
        return namesTable(rule, table) && namesOrigin(rule, origin) && namesOperation(rule, operation) &&
               (!tag || namesTag(rule, *tag)) && (!applies || applies(rule));
    };
    Deciders deciders;
    for (const Rule& rule : rules.exclude) {
        if (concerns(rule)) {
            if (takesAll(rule, tag.has_value())) {
                return {};
            }
            deciders.narrowing.push_back(&rule);
        }
    }
    if (!rules.include) {
        deciders.admitting.push_back(&everything);
        return deciders;
    }
    for (const Rule& rule : *rules.include) {
        if (concerns(rule)) {
            deciders.admitting.push_back(&rule);
            if (takesAll(rule, tag.has_value())) {
                break;
            }
        }
    }
    return deciders;
}

bool passesWhole(const ElementRules& rules, const std::string& origin, const std::string& table,
                 const std::optional<std::string>& tag) {
    // A negative rule for some changes to any table is not aimed at this one.
    const auto aimed = [&](const Rule& rule) {
        const bool negative =
            std::any_of(rules.exclude.begin(), rules.exclude.end(), [&](const Rule& other) { return &other == &rule; });
        return !negative || rule.table || (!rule.operations && rule.when.empty());
    };
    constexpr std::array operations{RuleOperation::Insert, RuleOperation::Update, RuleOperation::Delete};
    return std::all_of(operations.begin(), operations.end(), [&](RuleOperation operation) {
        const Deciders deciders = decidersOf(rules, origin, table, operation, tag, aimed);
        const auto whole = [](const Rule* rule) {
            return takesAll(*rule, true) && rule->transform.empty() && rule->handler.empty() && rule->execute;
        };
        return !deciders.admitting.empty() &&
               std::all_of(deciders.admitting.begin(), deciders.admitting.end(), whole) &&
               std::all_of(deciders.narrowing.begin(), deciders.narrowing.end(), whole);
    });
}

std::vector<std::string> namesAfter(const std::vector<ElementRules>& route, const std::string& origin,
                                    const TableName& table) {
    std::vector<TableName> names{table};
    for (const ElementRules& rules : route) {
        names =
            namesAfterOne(rules, origin, names, {RuleOperation::Insert, RuleOperation::Update, RuleOperation::Delete});
    }
    std::vector<std::string> result;
    for (const TableName& each : names) {
        if (std::count(result.begin(), result.end(), each.name) == 0) {
            result.push_back(each.name);
        }
    }
    return result;
}

bool admitsMore(const std::vector<ElementRules>& before, const std::vector<ElementRules>& now,
                const std::string& origin, const std::string& table) {
    const std::vector<Deciders> old = Effects(before, origin, table).steps;
    const Effects current(now, origin, table);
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
