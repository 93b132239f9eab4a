#include "engine/base/notices/Messages.h"
#include "engine/features/check/CheckParts.h"

#include <set>

namespace redoweave::check {
namespace {

/// One propagation, acting as the owner of its source queue.
class PrivilegeChecker {
public:
    PrivilegeChecker(const Topology& topology, const PropagationSpec& propagation, Problems& found)
        : m_topology(topology), m_propagation(propagation), m_user(topology.limitsOf(propagation.from)->owner),
          m_found(found) {}

    void useRules(const char* key, const std::optional<RuleList>& list) {
        const RuleSetSpec* set = list ? named(m_topology.ruleSets, list->ruleSet) : nullptr;
        if (set != nullptr) {
            require(key, set->name, set->ownership.owner, set->ownership.execute, notices::mayNotExecute);
        }
        for (const Rule& rule : set != nullptr ? set->rules : list.value_or(RuleList()).rules) {
            useSteps(key, rule.transform);
        }
    }

    void useDestination() {
        if (m_topology.nodeOfQueue(m_propagation.from) == m_topology.nodeOfQueue(m_propagation.to)) {
            const QueueLimits& queue = *m_topology.limitsOf(m_propagation.to);
            require("to", m_propagation.to, queue.owner, queue.enqueue, notices::mayNotEnqueue);
        }
    }

private:
    void useSteps(const char* key, const std::vector<TransformStep>& steps) {
        for (const TransformStep& step : steps) {
            const FunctionSpec* function = m_topology.functionCalledBy(step);
            if (function != nullptr && m_functions.insert(function->name).second) {
                require(key, function->name, function->ownership.owner, function->ownership.execute,
                        notices::mayNotExecute);
                useSteps(key, function->steps);
            }
        }
    }

    void require(const char* key, const std::string& object, const std::string& owner,
                 const std::vector<std::string>& granted, const NoticeKind& refusal) {
        if (owner.empty() || owner == m_user || (!m_user.empty() && contains(granted, m_user))) {
            return;
        }
        const std::string& name = m_propagation.name;
        m_found.push_back(problemAt(name, key,
                                    m_user.empty() ? notices::ownerNeeded(name, m_propagation.from, object, owner)
                                                   : refusal(name, m_user, object)));
    }

    const Topology& m_topology;
    const PropagationSpec& m_propagation;
    const std::string& m_user;
    Problems& m_found;
    std::set<std::string> m_functions;
};

} // namespace

void checkPrivileges(const Topology& topology, Problems& found) {
    for (const PropagationSpec& propagation : topology.propagations) {
        PrivilegeChecker checker(topology, propagation, found);
        checker.useRules("include", propagation.rules.include);
        checker.useRules("exclude", propagation.rules.exclude);
        checker.useDestination();
    }
}

} // namespace redoweave::check
