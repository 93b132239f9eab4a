#include "engine/topology/Groups.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Groups.h"

#include <functional>
#include <set>

namespace redoweave {
namespace {

using TextVisit = std::function<void(std::string&)>;

void eachText(std::vector<TransformStep>& steps, const TextVisit& visit) {
    for (TransformStep& step : steps) {
        std::for_each(step.names.begin(), step.names.end(), visit);
        visit(step.value);
    }
}

void eachText(std::vector<Rule>& rules, const TextVisit& visit) {
    for (Rule& rule : rules) {
        for (std::optional<std::string>* text : {&rule.schema, &rule.table, &rule.origin, &rule.tag}) {
            if (*text) {
                visit(**text);
            }
        }
        for (std::string* text : {&rule.when, &rule.subset, &rule.handler, &rule.enqueueTo}) {
            visit(*text);
        }
        eachText(rule.transform, visit);
    }
}

/// Finds whether rules or steps contain the member placeholder, directly or in the functions that they call.
class PlaceholderSearch {
public:
    explicit PlaceholderSearch(const Topology& topology) : m_topology(topology) {}

    bool of(std::vector<TransformStep> steps) {
        bool varies = false;
        eachText(steps, [&](const std::string& text) { varies = varies || hasPlaceholder(text); });
        return varies || std::ranges::any_of(steps, [&](const TransformStep& step) {
                   const FunctionSpec* called = m_topology.functionCalledBy(step);
                   return called != nullptr && m_followed.insert(called->name).second && of(called->steps);
               });
    }

    bool of(std::vector<Rule> rules) {
        bool varies = false;
        eachText(rules, [&](const std::string& text) { varies = varies || hasPlaceholder(text); });
        return varies || std::ranges::any_of(rules, [&](const Rule& rule) { return of(rule.transform); });
    }

private:
    const Topology& m_topology;
    std::set<std::string> m_followed;
};

class Expansion {
public:
    explicit Expansion(const Topology& written) : m_written(written), m_groups(groupsOf(written)) {}

    Topology result() && {
        m_result = m_written;
        expand(&Topology::nodes);
        expand(&Topology::queues);
        expand(&Topology::captures);
        expand(&Topology::propagations);
        expand(&Topology::applies);
        expand(&Topology::clients);
        // A definition that only members use would otherwise be checked with its placeholders in it.
        const auto isReplaced = [&](const auto& shared) {
            return m_groups.contains(shared.name) && !m_usedAsWritten.contains(shared.name);
        };
        std::erase_if(m_result.ruleSets, isReplaced);
        for (RuleSetSpec& set : m_result.ruleSets) {
            adapt(set.rules, {});
        }
        std::erase_if(m_result.functions, isReplaced);
        m_result.groups = std::move(m_groups);
        return std::move(m_result);
    }

private:
    template <typename Spec>
    void expand(std::vector<Spec> Topology::*list) {
        std::vector<Spec> all;
        for (Spec& spec : std::vector(m_written.*list)) {
            if constexpr (requires { spec.members; }) {
                spec.members.clear();
            }
            const auto group = m_groups.find(spec.name);
            for (const std::string& member : group != m_groups.end() ? group->second : std::vector<std::string>(1)) {
                Spec& copy = all.emplace_back(spec);
                refer(copy.name, member);
                copy.storedAs =
                    member.empty() || spec.storedAs.empty() ? spec.storedAs : memberName(spec.storedAs, member);
                adapt(copy, member);
            }
        }
        m_result.*list = std::move(all);
    }

    /// Makes `name`, if it is grouped, name the member's copy. Here and below, `member` is empty outside all groups.
    void refer(std::string& name, const std::string& member) const {
        if (!member.empty() && m_groups.contains(name)) {
            name = memberName(name, member);
        }
    }

    static void adapt(NodeSpec& node, const std::string& member) {
        if (member.empty()) {
            return;
        }
        node.address.text = withMember(node.address.text, member);
        node.site = withMember(node.site, member);
        for (auto& [name, folder] : node.directories) {
            folder = withMember(folder, member);
        }
    }

    template <typename Spec>
    void adapt(Spec& spec, const std::string& member) {
        if constexpr (requires { spec.node; }) {
            refer(spec.node, member);
        }
        if constexpr (requires { spec.queue; }) {
            refer(spec.queue, member);
        }
        if constexpr (requires { spec.from; }) {
            refer(spec.from, member);
            refer(spec.to, member);
        }
        if constexpr (requires { spec.rules; }) {
            adapt(spec.rules.include, member);
            adapt(spec.rules.exclude, member);
        }
    }

    void adapt(std::optional<RuleList>& list, const std::string& member) {
        if (!list) {
            return;
        }
        adapt(list->rules, member);
        if (const RuleSetSpec* set = list->ruleSet.empty() ? nullptr : named(m_written.ruleSets, list->ruleSet)) {
            const bool enqueues =
                std::ranges::any_of(set->rules, [&](const Rule& rule) { return m_groups.contains(rule.enqueueTo); });
            share(&Topology::ruleSets, *set, &RuleSetSpec::rules, enqueues, list->ruleSet, member);
        }
    }

    void adapt(std::vector<Rule>& rules, const std::string& member) {
        for (Rule& rule : rules) {
            if (rule.origin && named(m_written.nodes, *rule.origin) != nullptr) {
                refer(*rule.origin, "*"); // A group's name fits each of its members.
            }
            refer(rule.enqueueTo, member);
            adapt(rule.transform, member);
        }
        eachText(rules, [&](std::string& text) { text = member.empty() ? text : withMember(text, member); });
    }

    void adapt(std::vector<TransformStep>& steps, const std::string& member) {
        eachText(steps, [&](std::string& text) { text = member.empty() ? text : withMember(text, member); });
        for (TransformStep& step : steps) {
            if (const FunctionSpec* called = m_written.functionCalledBy(step)) {
                share(&Topology::functions, *called, &FunctionSpec::steps, false, step.names.front(), member);
            }
        }
    }

    /// Points `reference` at the member's own copy of a rule set or function, if its content differs between members.
    template <typename Spec, typename Content>
    void share(std::vector<Spec> Topology::*list, Spec shared, Content Spec::*content, bool varies,
               std::string& reference, const std::string& member) {
        if (member.empty() || !(varies || PlaceholderSearch(m_written).of(shared.*content))) {
            if (m_usedAsWritten.insert(shared.name).second) {
                adapt(shared.*content, {});
            }
            return;
        }
        reference = memberName(shared.name, member);
        if (std::vector<std::string>& members = m_groups[shared.name]; !contains(members, member)) {
            members.push_back(member);
            shared.name = reference;
            adapt(shared.*content, member);
            (m_result.*list).push_back(std::move(shared));
        }
    }

    const Topology& m_written;
    Groups m_groups;
    Topology m_result;
    std::set<std::string> m_usedAsWritten;
};

/// The index of the '@' before the member's name, or npos if `element` is not a member's.
std::size_t separatorIn(const Groups& groups, const std::string& element) {
    const std::size_t mark = element.rfind('@');
    const auto group = mark == std::string::npos ? groups.end() : groups.find(element.substr(0, mark));
    return group != groups.end() && contains(group->second, element.substr(mark + 1)) ? mark : std::string::npos;
}

} // namespace

Topology expanded(Topology written) {
    const auto isGroup = [](const NodeSpec& node) { return !node.members.empty(); };
    if (std::ranges::none_of(written.nodes, isGroup)) {
        return written;
    }
    return Expansion(written).result();
}

Groups groupsOf(const Topology& topology) {
    Groups groups = topology.groups;
    for (const NodeSpec& node : topology.nodes) {
        if (!node.members.empty()) {
            groups[node.name] = node.members;
        }
    }
    if (groups == topology.groups) {
        return groups;
    }
    const auto follow = [&](const auto& elements, auto home) {
        for (const auto& element : elements) {
            if (const auto group = groups.find(element.*home); group != groups.end()) {
                groups.try_emplace(element.name, group->second);
            }
        }
    };
    forEachAttachment(topology, follow);
    return groups;
}

std::string memberName(const std::string& element, const std::string& member) {
    return element + "@" + member;
}

std::vector<std::string> instancesOf(const Groups& groups, const std::string& element) {
    const auto group = groups.find(element);
    if (group == groups.end()) {
        return {element};
    }
    return mapEach(group->second, [&](const std::string& member) { return memberName(element, member); });
}

std::string writtenName(const Groups& groups, const std::string& element) {
    return element.substr(0, separatorIn(groups, element));
}

std::string memberOf(const Groups& groups, const std::string& element) {
    const std::size_t mark = separatorIn(groups, element);
    return mark == std::string::npos ? std::string() : element.substr(mark + 1);
}

std::string withMember(std::string text, const std::string& member) {
    for (std::size_t at = text.find(memberPlaceholder); at != std::string::npos;
         at = text.find(memberPlaceholder, at + member.size())) {
        text.replace(at, memberPlaceholder.size(), member);
    }
    return text;
}

bool hasPlaceholder(const std::string& text) {
    return text.find(memberPlaceholder) != std::string::npos;
}

bool hasPlaceholder(const Topology& topology, const std::optional<RuleList>& list) {
    const RuleSetSpec* set = list ? named(topology.ruleSets, list->ruleSet) : nullptr;
    return list && PlaceholderSearch(topology).of(set != nullptr ? set->rules : list->rules);
}

void refuseGroup(const std::string& name, const std::vector<std::string>& known) {
    for (const std::string& other : known) {
        if (other.starts_with(memberName(name, {}))) {
            throw Error(notices::nameOneMember(name, other));
        }
    }
}

} // namespace redoweave
