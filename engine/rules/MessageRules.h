#pragma once

#include "engine/rules/Expression.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

/// One element's rules, compiled for one origin's user messages that are not LCRs. A rule with a schema, a table or a
/// subset matches no such message. The evaluator and the rules must outlive it. Used on the evaluator's thread.
class MessageRules {
public:
    /// Throws Error where a condition does not compile.
    MessageRules(Evaluator& evaluator, const ElementRules& rules, const std::string& origin);

    /// The mark of the rule that admits the message. Nothing where the message is discarded. Throws Error.
    std::optional<RuleMark> admit(const Message& message, const std::string& tag);

private:
    struct Compiled {
        const Rule* rule = nullptr;
        std::unique_ptr<Expression> when;
        RuleMark mark = 0;
    };

    static const Compiled* firstMatch(const std::vector<Compiled>& rules, const Message& message,
                                      const std::string& tag);

    bool m_includesAll;
    std::vector<Compiled> m_exclude;
    std::vector<Compiled> m_include;
};

} // namespace redoweave
