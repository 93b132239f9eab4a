#include "engine/features/check/TableFlow.h"

#include "engine/base/SqlText.h"
#include "engine/base/notices/Checks.h"
#include "engine/base/notices/Servers.h"
#include "engine/features/check/RuleTrial.h"
#include "engine/rules/SchemaTransform.h"

#include <utility>

namespace redoweave::check {

namespace {

/// Marks all columns but the key's as unlogged.
void logKeyOnly(FlowTable& table) {
    const std::vector<std::size_t>& key = table.shape.key();
    for (std::size_t i = 0; !key.empty() && i < table.shape.columns().size(); ++i) {
        if (!contains(key, i)) {
            table.unlogged.insert(i);
        }
    }
}

} // namespace

Notice FlowTable::needs(std::size_t column, const CaptureSpec& capture) const {
    const bool mendedThere = byIdentity && capture.supplementalLogging == SupplementalLogging::All;
    return (mendedThere ? notices::needsFullIdentity : notices::needsLogging)(name(), shape.columns()[column],
                                                                              capture.name);
}

class TableFlow::Walk {
public:
    Walk(TableFlow& flow, const RouteGraph& graph, Problems& found)
        : m_flow(flow), m_topology(graph.topology()), m_trial(m_topology, found), m_found(found) {
        for (const Leg& leg : graph.legs()) {
            m_legs[leg.capture].push_back(&leg);
        }
    }

    const FlowTable* hold(const std::string& node, FlowTable table) {
        const FlowTable*& held = m_flow.m_held[node][sql::folded(table.name())];
        if (held == nullptr) {
            held = &m_flow.m_tables.emplace_back(std::move(table));
            m_unsent.emplace_back(node, held);
        }
        return held;
    }

    void run(const RouteGraph& graph) {
        for (; !m_unsent.empty(); m_unsent.pop_front()) {
            for (const CaptureSpec& capture : m_topology.captures) {
                if (capture.node == m_unsent.front().first) {
                    send(capture, *m_unsent.front().second);
                }
            }
        }
        m_flow.m_complete = m_flow.m_complete && !m_trial.failed();
        if (m_flow.m_complete) {
            for (const Leg& leg : graph.legs()) {
                for (const auto& [element, sets] : leg.ruleSets()) {
                    m_trial.expect(*element, *sets);
                }
            }
            m_trial.reportUnmet();
        }
    }

private:
    using Tables = std::vector<const FlowTable*>;

    void send(const CaptureSpec& capture, const FlowTable& source) {
        m_passed.clear();
        Tables captured;
        const bool keyOnly = capture.supplementalLogging == SupplementalLogging::Key;
        FlowTable logged = source;
        logged.byIdentity = source.byIdentity && (keyOnly || !capture.setReplicaIdentity);
        if (logged.byIdentity) {
            logKeyOnly(logged);
        }
        for (FlowTable& table : m_trial.pass(capture.name, capture.rules, capture, logged)) {
            if (keyOnly) {
                logKeyOnly(table);
            }
            captured.push_back(&m_flow.m_tables.emplace_back(std::move(table)));
        }
        for (const Leg* leg : m_legs[&capture]) {
            Tables tables = captured;
            for (const PropagationSpec* propagation : leg->propagations) {
                pass(propagation->name, propagation->rules, capture, tables);
            }
            pass(leg->apply->name, leg->apply->rules, capture, tables);
            for (const FlowTable* table : tables) {
                arrive(*leg, source, *table);
            }
        }
    }

    void pass(const std::string& element, const RuleSets& sets, const CaptureSpec& capture, Tables& tables) {
        if (!sets.include && !sets.exclude) {
            return;
        }
        for (const FlowTable* table : std::exchange(tables, {})) {
            const auto [outcome, isNew] = m_passed.try_emplace({&sets, table});
            if (isNew) {
                for (FlowTable& next : m_trial.pass(element, sets, capture, *table)) {
                    outcome->second.push_back(&m_flow.m_tables.emplace_back(std::move(next)));
                }
            }
            tables.insert(tables.end(), outcome->second.begin(), outcome->second.end());
        }
    }

    void arrive(const Leg& leg, const FlowTable& source, const FlowTable& table) {
        const ApplySpec& apply = *leg.apply;
        if (table.object.type == ObjectType::VirtualTable && !apply.originColumn.empty()) {
            Location{apply.name, "origin_column"}.report(notices::virtualTableLeftOut(table.name()), m_found);
            return;
        }
        if (table.isPlain() && std::ranges::any_of(table.object.columns, [&](const Column& column) {
                return !apply.originColumn.empty() && sql::sameName(column.name, apply.originColumn);
            })) {
            Location{apply.name, "origin_column"}.report(notices::originColumnExists(table.name(), apply.originColumn),
                                                         m_found);
            m_flow.m_complete = false;
            return;
        }
        const FlowTable* known = entryOrDefault(m_flow.m_held[apply.node], sql::folded(table.name()));
        const FlowTable* there = known != nullptr ? known : hold(apply.node, created(leg, table));
        if (!table.handled) {
            m_flow.m_arrivals.push_back({&leg, &source, &table, there});
        }
    }

    /// The table as an apply would create it.
    FlowTable created(const Leg& leg, const FlowTable& table) {
        if (!table.isPlain() || leg.apply->originColumn.empty()) {
            return {table.object, table.shape, table.keyIsRowid};
        }
        try {
            const SchemaObject object = transformedTable(
                table.object, originColumnRule(*leg.apply, leg.capture->node).include->front().transform);
            return {object, shapeOf(object)};
        } catch (const Error& error) {
            Location{leg.apply->name, "origin_column"}.report(error.notice(), m_found);
            return {table.object, table.shape};
        }
    }

    TableFlow& m_flow;
    const Topology& m_topology;
    RuleTrial m_trial;
    Problems& m_found;
    std::map<const CaptureSpec*, std::vector<const Leg*>> m_legs;
    std::deque<std::pair<std::string, const FlowTable*>> m_unsent;
    /// Caches each element's output for the current table, since legs share their first elements.
    std::map<std::pair<const RuleSets*, const FlowTable*>, Tables> m_passed;
};

TableFlow::TableFlow(const RouteGraph& graph, const Summaries& summaries, Problems& found) {
    Walk walk(*this, graph, found);
    for (const NodeSpec& node : graph.topology().nodes) {
        m_held.try_emplace(node.name);
        const auto summary = summaries.find(node.name);
        if (summary == summaries.end()) {
            m_complete = m_complete && !node.hasDatabase();
            continue;
        }
        for (const TableSummary& table : summary->second.tables) {
            if (table.object.owner.empty()) {
                walk.hold(node.name, {.object = table.object,
                                      .shape = table.shape,
                                      .keyIsRowid = table.keyIsRowid,
                                      .keyless = table.key.empty(),
                                      .byIdentity = !table.logsOldRows});
            }
        }
        for (const SchemaObject& other : summary->second.others) {
            walk.hold(node.name, {other});
        }
    }
    walk.run(graph);
}

} // namespace redoweave::check
