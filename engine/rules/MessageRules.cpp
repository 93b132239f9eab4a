#include "engine/rules/MessageRules.h"

#include "engine/rules/Matching.h"

namespace redoweave {

MessageRules::MessageRules(Evaluator& evaluator, const ElementRules& rules, const std::string& origin)
    : m_includesAll(!rules.include) {
    const TableShape none("message", {}, {});
    const auto compile = [&](const std::vector<Rule>& list, std::vector<Compiled>& compiled) {
        for (const Rule& rule : list) {
            if (!rule.schema && !rule.table && rule.subset.empty() && namesOperation(rule, RuleOperation::Message) &&
                namesOrigin(rule, origin)) {
                std::string lacked;
                compiled.push_back({&rule,
                                    rule.when.empty() ? nullptr
                                                      : Expression::tolerant(evaluator, rule.when,
                                                                             Expression::Scope::Change, none, lacked),
                                    markOf(rule)});
            }
        }
    };
    compile(rules.exclude, m_exclude);
    if (rules.include) {
        compile(*rules.include, m_include);
    }
}

const MessageRules::Compiled* MessageRules::firstMatch(const std::vector<Compiled>& rules, const Message& message,
                                                       const std::string& tag) {
    return firstWhere(rules, [&](const Compiled& compiled) {
        return namesTag(*compiled.rule, tag) && (!compiled.when || compiled.when->holds(message));
    });
}

std::optional<RuleMark> MessageRules::admit(const Message& message, const std::string& tag) {
    if (firstMatch(m_exclude, message, tag) != nullptr) {
        return std::nullopt;
    }
    if (const Compiled* match = firstMatch(m_include, message, tag)) {
        return match->mark;
    }
    return m_includesAll ? std::optional<RuleMark>(0) : std::nullopt;
}

} // namespace redoweave
