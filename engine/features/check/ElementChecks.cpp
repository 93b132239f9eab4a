#include "engine/base/SqlText.h"
#include "engine/base/notices/Checks.h"
#include "engine/base/notices/Edits.h"
#include "engine/base/notices/Servers.h"
#include "engine/base/notices/Topology.h"
#include "engine/features/check/CheckParts.h"
#include "engine/spi/Backend.h"
#include "engine/topology/ScheduleWindows.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/StoredNames.h"
#include "engine/topology/file/TopologyKeys.h"

#include <set>

namespace redoweave::check {
namespace {

constexpr std::size_t longestFileName = 200; // Of 255, which leaves room for an extension.

class ElementChecker {
public:
    ElementChecker(const Topology& topology, Problems& found)
        : m_topology(topology), m_found(found), m_nodes(namesOf(topology.nodes)),
          m_queues(namesOf(topology.allQueues())) {}

    template <typename Spec>
    void checkAll(const std::vector<Spec>& elements) {
        for (const Spec& element : elements) {
            m_element = element.name;
            checkName();
            if constexpr (requires { element.storedAs; }) {
                checkStoredName(storedNameOf(element));
            }
            checkOne(element);
        }
    }

private:
    void checkName() {
        if (m_element.find_first_not_of(' ') == std::string::npos) {
            add({}, notices::emptyName());
        } else if (fileNameOf(m_element).size() > longestFileName) {
            add({}, notices::nameTooLong());
        } else if (!m_seen.insert(m_element).second) {
            add({}, notices::duplicateName(m_element));
        }
    }

    void checkStoredName(const std::string& stored) {
        const auto [first, isFirst] = m_stored.try_emplace(stored, m_element);
        if (stored != m_element && fileNameOf(stored).size() > longestFileName) {
            add("stored_as", notices::nameTooLong());
        } else if (!isFirst && first->second != m_element) {
            add("stored_as", notices::storedNameTaken(first->second, m_element, stored));
        }
    }

    void checkOne(const NodeSpec& node) {
        for (const Address& address : node.addresses()) {
            const auto validate = backendOf(address).validate;
            if (const auto fault = validate != nullptr ? validate(node.name, address.text) : std::nullopt) {
                add(address.kind, *fault);
            }
        }
        if (!node.surplus.empty()) {
            add(node.address.kind, notices::twoDatabases(node.name));
        }
        if (node.forward == Forward::Apply &&
            (stageOn(m_topology.captures, node.name) == nullptr || stageOn(m_topology.applies, node.name) == nullptr)) {
            add("forward", notices::forwardNeedsBoth(node.name));
        }
    }

    void checkOne(const QueueSpec& queue) { refersToNode(queue.node); }

    void checkOne(const CaptureSpec& capture) {
        checkStage(capture.node, capture.queue);
        if (const NodeSpec* node = named(m_topology.nodes, capture.node);
            node != nullptr && node->hasDatabase() && backendOf(node->address).source == nullptr) {
            add("node", notices::backendLacks(capture.name));
        }
        refersToRuleSets(capture.rules);
    }

    void checkOne(const PropagationSpec& propagation) {
        refersToRuleSets(propagation.rules);
        if (propagation.schedule.shared.empty()) {
            checkSchedule(propagation.schedule.own, "schedule");
        } else {
            refers("schedule", propagation.schedule.shared, namesOf(m_topology.schedules), notices::unknownSchedule);
        }
        const bool from = refersToQueue("from", propagation.from);
        if (!refersToQueue("to", propagation.to) || !from) {
            return;
        }
        const auto [first, isFirst] = m_pairs.try_emplace({propagation.from, propagation.to}, propagation.name);
        if (propagation.from == propagation.to) {
            add("to", notices::selfPropagation(propagation.from));
        } else if (!isFirst) {
            add({}, notices::duplicatePropagation(first->second, propagation.name, propagation.from, propagation.to));
        }
    }

    void checkOne(const ApplySpec& apply) {
        checkStage(apply.node, apply.queue);
        refersToRuleSets(apply.rules);
        if (sql::folded(apply.originColumn).starts_with("_redoweave")) {
            add("origin_column", notices::reservedName(apply.originColumn));
        }
        for (std::size_t i = 0; i < apply.conflicts.size(); ++i) {
            if (const ConflictHandler& handler = apply.conflicts[i]; handler.ranks() && handler.by.empty()) {
                const char* method = keys::wordFor(handler.method);
                Location{m_element, "conflicts"}.at(i).report(notices::handlerNeedsBy(method), m_found);
            }
        }
        for (const auto& [table, columns] : apply.keys) {
            if (columns.empty()) {
                add("keys", notices::emptySubstituteKey(table));
            }
        }
    }

    void checkOne(const ClientSpec& client) {
        refersToQueue("queue", client.queue);
        refersToRuleSets(client.rules);
    }

    void checkOne(const ScheduleSpec& shared) { checkSchedule(shared.schedule, nullptr); }

    // checkRules() covers the contents of rule sets and functions.
    void checkOne(const RuleSetSpec& /*set*/) {}
    void checkOne(const FunctionSpec& /*function*/) {}

    /// `holder` is the key under which a propagation has the schedule as its own.
    void checkSchedule(const Schedule& schedule, const char* holder) {
        const auto key = [&](const char* own) { return holder != nullptr ? holder : own; };
        if (!schedule.timeZone.empty() && !isTimeZone(schedule.timeZone)) {
            add(key("time_zone"), notices::unknownTimeZone(schedule.timeZone));
        } else if (schedule.duration == Duration(0)) {
            add(key("duration"), notices::zeroDuration("duration"));
        } else if (schedule.every == Duration(0)) {
            add(key("every"), notices::zeroDuration("every"));
        } else if (schedule.every && schedule.duration.value_or(Duration::max()) >= *schedule.every) {
            add(key("every"), notices::windowNeverCloses());
        } else if (schedule.start && !windowAt(schedule, Clock::system().now(), {})) {
            add(key("start"), notices::windowPassed());
        }
    }

    void refersToRuleSets(const RuleSets& sets) {
        for (const auto& [key, list] : {std::pair{"include", &sets.include}, std::pair{"exclude", &sets.exclude}}) {
            if (*list && !(*list)->ruleSet.empty()) {
                refers(key, (*list)->ruleSet, namesOf(m_topology.ruleSets), notices::unknownRuleSet);
            }
        }
    }

    /// Checks the node and the queue of a capture or an apply.
    void checkStage(const std::string& node, const std::string& queue) {
        if (!refersToNode(node)) {
            return;
        }
        if (!named(m_topology.nodes, node)->hasDatabase()) {
            add("node", notices::relayHasNoDatabase(node));
        }
        if (!queue.empty() && refersToQueue("queue", queue)) {
            const NodeSpec* home = m_topology.nodeOfQueue(queue);
            if (home != nullptr && home->name != node) {
                add("queue", notices::foreignQueue(queue, home->name, node));
            }
        }
    }

    bool refersToNode(const std::string& name) { return refers("node", name, m_nodes, notices::unknownNode); }

    bool refersToQueue(const char* key, const std::string& name) {
        return refers(key, name, m_queues, notices::unknownQueue);
    }

    bool refers(const char* key, const std::string& name, const std::vector<std::string>& known,
                const NoticeKind& unknown) {
        if (name.empty()) {
            add(key, notices::keyMissing(key));
            return false;
        }
        if (contains(known, name)) {
            return true;
        }
        const auto near = nearest(name, known);
        add(key, near ? notices::mistypedName(key, name, *near) : unknown(name));
        return false;
    }

    void add(const std::string& key, Notice notice) { m_found.push_back(problemAt(m_element, key, std::move(notice))); }

    const Topology& m_topology;
    Problems& m_found;
    std::vector<std::string> m_nodes;
    std::vector<std::string> m_queues;
    std::string m_element;
    std::set<std::string> m_seen;
    std::map<std::string, std::string> m_stored; ///< The element that has each stored name.
    std::map<std::pair<std::string, std::string>, std::string> m_pairs;
};

} // namespace

void checkElements(const Topology& topology, Problems& found) {
    ElementChecker elements(topology, found);
    keys::eachSection(topology, [&](const char* /*kind*/, const auto& list) { elements.checkAll(list); });
}

} // namespace redoweave::check
