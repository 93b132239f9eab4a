#include "engine/check/Findings.h"
#include "engine/support/notices/Topology.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StateFolder.h"

#include <set>

namespace redoweave::check {
namespace {

class Elements {
public:
    Elements(const Topology& topology, Problems& found)
        : m_topology(topology), m_found(found), m_nodes(namesOf(topology.nodes)),
          m_queues(namesOf(topology.allQueues())) {}

    template <typename Spec>
    void checkAll(const std::vector<Spec>& elements) {
        for (const Spec& element : elements) {
            m_element = element.name;
            checkName();
            checkOne(element);
        }
    }

private:
    void checkName() {
        constexpr std::size_t longestFileName = 200; // Of 255, which leaves room for an extension.
        if (m_element.find_first_not_of(' ') == std::string::npos) {
            add({}, notices::emptyName());
        } else if (fileNameOf(m_element).size() > longestFileName) {
            add({}, notices::nameTooLong());
        } else if (!m_seen.insert(m_element).second) {
            add({}, notices::duplicateName(m_element));
        }
    }

    void checkOne(const NodeSpec& node) {
        if (node.sqlite && node.sqlite->empty()) {
            add("sqlite", notices::noFileChosen(node.name));
        }
    }

    void checkOne(const QueueSpec& queue) { refersToNode(queue.node); }

    void checkOne(const CaptureSpec& capture) { checkStage(capture.node, capture.queue); }

    void checkOne(const PropagationSpec& propagation) {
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
        if (checkStage(apply.node, apply.queue) && stageOn(m_topology.captures, apply.node) != nullptr) {
            add("node", notices::captureAndApply(apply.node));
        }
        for (const auto& [table, columns] : apply.keys) {
            if (columns.empty()) {
                add("keys", notices::emptySubstituteKey(table));
            }
        }
    }

    /// Whether a capture or an apply has a node to stand on.
    bool checkStage(const std::string& node, const std::string& queue) {
        if (!refersToNode(node)) {
            return false;
        }
        if (!named(m_topology.nodes, node)->sqlite) {
            add("node", notices::relayHasNoDatabase(node));
        }
        if (!queue.empty() && refersToQueue("queue", queue)) {
            const NodeSpec* home = m_topology.nodeOfQueue(queue);
            if (home != nullptr && home->name != node) {
                add("queue", notices::foreignQueue(queue, home->name, node));
            }
        }
        return true;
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
        if (std::find(known.begin(), known.end(), name) != known.end()) {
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
    std::map<std::pair<std::string, std::string>, std::string> m_pairs;
};

} // namespace

void checkElements(const Topology& topology, Problems& found) {
    Elements elements(topology, found);
    elements.checkAll(topology.nodes);
    elements.checkAll(topology.queues);
    elements.checkAll(topology.captures);
    elements.checkAll(topology.propagations);
    elements.checkAll(topology.applies);
}

} // namespace redoweave::check
