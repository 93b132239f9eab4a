#pragma once

#include "engine/rules/Expression.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

/// One element's rules, compiled for one origin's messages that are no LCRs. A rule with a schema, a table or a subset
/// matches none of those. The rules must outlive it.
class MessageRules {
public:
    /// Throws Error.
    MessageRules(Evaluator& evaluator, const ElementRules& rules, const std::string& origin);

    /// Nothing where the message is discarded. Throws Error.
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
