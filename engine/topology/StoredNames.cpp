#include "engine/topology/StoredNames.h"

#include "engine/base/SqlText.h"
#include "engine/topology/Groups.h"
#include "engine/topology/RuledElements.h"
#include "engine/topology/file/TopologyKeys.h"

#include <utility>

namespace redoweave {
namespace {

template <typename Visit>
void forEachOwnList(Topology& topology, const Visit& visit) {
    forEachRuledElement(topology, [&](const std::string& /*name*/, RuleSets& sets) {
        keys::each(sets, [&](const char* /*key*/, std::optional<RuleList>& list) {
            if (list) {
                visit(*list);
            }
        });
    });
}

template <typename Visit>
void forEachListOfRules(Topology& topology, const Visit& visit) {
    forEachOwnList(topology, [&](RuleList& list) { visit(list.rules); });
    for (RuleSetSpec& set : topology.ruleSets) {
        visit(set.rules);
    }
}

bool hasOriginPattern(const Rule& rule) {
    return rule.origin && rule.origin->find('*') != std::string::npos;
}

/// An `origin` pattern refers to the names in the file. Where it would match other nodes by their stored names, the
/// rule is replaced by one rule for each node that the pattern means.
void spellOutPatterns(Topology& topology, const StoredNames& names) {
    forEachListOfRules(topology, [&](std::vector<Rule>& rules) {
        for (Rule& rule : std::exchange(rules, {})) {
            const auto misleads = [&](const NodeSpec& node) {
                return sql::fits(node.name, *rule.origin) != sql::fits(storedNameOf(node), names.stored(*rule.origin));
            };
            if (!hasOriginPattern(rule) || std::ranges::none_of(topology.nodes, misleads)) {
                rules.push_back(std::move(rule));
                continue;
            }
            for (const NodeSpec& node : topology.nodes) {
                if (sql::fits(node.name, *rule.origin)) {
                    rules.emplace_back(rule).origin = node.name;
                }
            }
        }
    });
}

/// Puts every element's name, and every reference to one, through `newNameOf`.
void replaceNames(Topology& topology, const std::function<std::string(const std::string&)>& newNameOf) {
    const auto replace = [&](std::string& name) { name = name.empty() ? name : newNameOf(name); };
    const auto replaceCalls = [&](std::vector<TransformStep>& steps) {
        for (TransformStep& step : steps) {
            if (step.kind == TransformStep::Kind::Function) {
                std::for_each(step.names.begin(), step.names.end(), replace);
            }
        }
    };
    keys::eachSection(topology, [&](const char* /*kind*/, auto& elements) {
        for (auto& element : elements) {
            replace(element.name);
            if constexpr (requires { element.node; }) {
                replace(element.node);
            }
            if constexpr (requires { replace(element.queue); }) {
                replace(element.queue);
            }
        }
    });
    for (PropagationSpec& propagation : topology.propagations) {
        replace(propagation.from);
        replace(propagation.to);
        replace(propagation.schedule.shared);
    }
    forEachOwnList(topology, [&](RuleList& list) { replace(list.ruleSet); });
    forEachListOfRules(topology, [&](std::vector<Rule>& rules) {
        for (Rule& rule : rules) {
            replace(rule.enqueueTo);
            replaceCalls(rule.transform);
            if (rule.origin) {
                replace(*rule.origin);
            }
        }
    });
    for (auto& [element, members] : std::exchange(topology.groups, {})) {
        topology.groups[newNameOf(element)] = std::move(members);
    }
    for (FunctionSpec& function : topology.functions) {
        replaceCalls(function.steps);
    }
}

} // namespace

bool isStoredName(const Topology& topology, const std::string& name) {
    bool found = false;
    forEachStateful(topology, [&](const auto& element) { found = found || storedNameOf(element) == name; });
    return found;
}

StoredNames::StoredNames(const Topology& topology) {
    const Groups groups = groupsOf(topology);
    const auto add = [&](const std::string& name, const std::string& stored) {
        m_stored[name] = stored;
        m_shown[stored] = name;
    };
    forEachStateful(topology, [&](const auto& element) {
        if (storedNameOf(element) == element.name) {
            return;
        }
        // In an expanded topology, a member's name and stored name end in the same "@member".
        const std::string name = writtenName(groups, element.name);
        const std::string stored =
            element.storedAs.substr(0, element.storedAs.size() + name.size() - element.name.size());
        if (m_stored.contains(name)) {
            return;
        }
        add(name, stored);
        if (const auto group = groups.find(name); group != groups.end()) {
            add(memberName(name, "*"), memberName(stored, "*"));
            for (const std::string& member : group->second) {
                add(memberName(name, member), memberName(stored, member));
            }
        }
    });
}

std::string StoredNames::stored(const std::string& name) const {
    const auto found = m_stored.find(name);
    return found != m_stored.end() ? found->second : name;
}

std::string StoredNames::shown(const std::string& stored) const {
    const auto found = m_shown.find(stored);
    return found != m_shown.end() ? found->second : stored;
}

void replaceName(Topology& topology, const std::string& from, const std::string& to) {
    const bool isGroup = groupsOf(topology).contains(from);
    replaceNames(topology, [&](const std::string& name) {
        return name == from || (isGroup && name.starts_with(memberName(from, {}))) ? to + name.substr(from.size())
                                                                                   : name;
    });
}

Topology asStored(Topology topology) {
    topology = expanded(std::move(topology));
    if (const StoredNames names(topology); !names.empty()) {
        spellOutPatterns(topology, names);
        replaceNames(topology, [&](const std::string& name) { return names.stored(name); });
    }
    forEachStateful(topology, [](auto& element) { element.storedAs.clear(); });
    return topology;
}

Topology inNamesOf(const Topology& other, Topology topology) {
    const StoredNames theirs(other);
    const StoredNames own(topology);
    replaceNames(topology, [&](const std::string& name) { return theirs.shown(own.stored(name)); });
    return topology;
}

void setStoredName(Topology& topology, const std::string& name, const std::string& stored) {
    forEachStateful(topology, [&](auto& element) {
        if (element.name == name) {
            element.storedAs = stored == name ? std::string() : stored;
        }
    });
}

void renameKeepingState(Topology& topology, const std::string& from, const std::string& to) {
    const std::string stored = StoredNames(topology).stored(from);
    replaceName(topology, from, to);
    setStoredName(topology, to, stored);
}

std::set<std::string> renamedBetween(const Topology& before, const Topology& after) {
    std::map<std::string, std::string> names;
    forEachStateful(before, [&](const auto& element) { names[storedNameOf(element)] = element.name; });
    std::set<std::string> renamed;
    forEachStateful(after, [&](const auto& element) {
        if (const auto old = names.find(storedNameOf(element)); old != names.end() && old->second != element.name) {
            renamed.insert(old->first);
        }
    });
    return renamed;
}

} // namespace redoweave
