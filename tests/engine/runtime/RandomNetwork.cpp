#include "tests/engine/runtime/RandomNetwork.h"

#include "engine/features/check/Check.h"

#include <fmt/format.h>

namespace redoweave::test {
namespace {

constexpr const char* tables =
    "CREATE TABLE t(id INTEGER PRIMARY KEY, a, b); CREATE TABLE u(id, a, b, PRIMARY KEY (id)) WITHOUT ROWID";

} // namespace

RandomNetwork::RandomNetwork(std::uint64_t seed) : m_dice(seed), m_fixture("n0>n1", "n0", "n1", tables) {
    addNodes();
    addWires();
    for (const std::string& element : switches()) {
        addRules(element);
    }
    for (int i = 0; i < 8; ++i) {
        write();
    }
}

void RandomNetwork::addNodes() {
    Topology& topology = m_fixture.topology;
    topology.propagations.clear();
    for (std::size_t i = 2, count = 3 + m_dice.below(6); i < count; ++i) {
        const std::string name = fmt::format("n{}", i);
        const bool captured = m_dice.below(5) < 3;
        const bool applied = m_dice.below(4) < 3;
        NodeSpec& node = topology.nodes.emplace_back(
            NodeSpec{name, captured || applied ? Address::ofFile(name + ".db") : Address()});
        node.queue.memory = m_dice.oneIn(3) ? 500 : node.queue.memory;
        if (captured) {
            // Off ext4, the first updates of new rows in a downtime can be a sign of a restore, and nothing restores
            // here.
            topology.captures.push_back({.name = name + "_capture", .node = name, .onGap = OnGap::CatchUp});
            createDatabase(m_fixture.database(name), tables);
        }
        if (applied) {
            topology.applies.push_back({name + "_apply", name});
            node.forward =
                m_dice.among<Forward>({Forward::Queue, Forward::None, captured ? Forward::Apply : Forward::Queue,
                                       captured ? Forward::Apply : Forward::Queue});
        }
    }
}

/// Keeps each wire that leaves the topology without errors.
void RandomNetwork::addWires() {
    Topology& topology = m_fixture.topology;
    for (std::size_t tries = 4 * topology.nodes.size(); tries > 0; --tries) {
        const std::string from = topology.nodes[m_dice.below(topology.nodes.size())].name;
        const std::string to = topology.nodes[m_dice.below(topology.nodes.size())].name;
        topology.propagations.push_back({fmt::format("{}_to_{}", from, to), from, to});
        if (hasErrors(checkStructure(topology))) {
            topology.propagations.pop_back();
        }
    }
}

void RandomNetwork::addRules(const std::string& element) {
    const std::vector<CaptureSpec>& captures = m_fixture.topology.captures;
    const Sieve& sieve = m_sieves[element] = {static_cast<Sieve::Kind>(m_dice.oneIn(3) ? 1 + m_dice.below(5) : 0),
                                              captures[m_dice.below(captures.size())].node};
    const std::vector<std::string> keys{"",
                                        "include = [{ table = 't' }]",
                                        "exclude = [{ table = 'u*' }]",
                                        "include = [{ subset = 'a % 2 = 0' }]",
                                        "include = [{ transform = [{ set_column = 'b', value = 'b + 1' }] }]",
                                        "exclude = [{ origin = '" + sieve.origin + "' }]"};
    if (sieve.kind != Sieve::Kind::Nothing) {
        m_fixture.set(element, keys[static_cast<std::size_t>(sieve.kind)]);
    }
}

std::vector<std::string> RandomNetwork::switches() const {
    const Topology& topology = m_fixture.topology;
    std::vector<std::string> names;
    const auto add = [&](const auto& elements) {
        for (const auto& element : elements) {
            names.push_back(element.name);
        }
    };
    add(topology.captures);
    add(topology.propagations);
    add(topology.applies);
    return names;
}

void RandomNetwork::write() {
    const std::vector<CaptureSpec>& captures = m_fixture.topology.captures;
    const std::string node = captures[m_dice.below(captures.size())].node;
    std::vector<ModelRow>& rows = m_written[node];
    std::string script = "PRAGMA synchronous = OFF; BEGIN IMMEDIATE;";
    for (std::size_t left = 1 + m_dice.below(4); left > 0; --left) {
        if (rows.empty() || m_dice.oneIn(3)) {
            rows.push_back({m_dice.oneIn(2) ? "t" : "u", ++m_lastId});
        }
        ModelRow& row = rows[m_dice.oneIn(2) ? rows.size() - 1 : m_dice.below(rows.size())];
        row.a = static_cast<int>(m_dice.below(4));
        row.b = static_cast<int>(m_dice.below(1000));
        if (m_dice.oneIn(5)) {
            script += fmt::format("DELETE FROM {} WHERE id = {};", row.table, row.id);
            rows.erase(rows.begin() + (&row - rows.data()));
        }
    }
    for (const ModelRow& row : rows) {
        script += fmt::format("REPLACE INTO {} VALUES ({}, {}, {});", row.table, row.id, row.a, row.b);
    }
    m_fixture.sql(node, script + "COMMIT");
}

std::optional<RandomNetwork::ModelRow> RandomNetwork::sieved(const std::string& element, const std::string& origin,
                                                             ModelRow row) const {
    using Kind = Sieve::Kind;
    const Sieve& sieve = m_sieves.at(element);
    row.b += sieve.kind == Kind::RaiseB ? 1 : 0;
    const bool discarded = ((sieve.kind == Kind::OnlyT || sieve.kind == Kind::NotU) && row.table == "u") ||
                           (sieve.kind == Kind::EvenA && row.a % 2 != 0) ||
                           (sieve.kind == Kind::NotOrigin && sieve.origin == origin);
    return discarded ? std::nullopt : std::optional(row);
}

void RandomNetwork::capture(const std::string& node, const ModelRow& row, const std::set<std::string>& passed,
                            Holdings& holdings) const {
    if (const std::optional<ModelRow> captured = sieved(node + "_capture", node, row)) {
        send(node, node, *captured, passed, holdings);
    }
}

/// The row is in the queue of `node`, which is among the nodes that it has `passed`.
void RandomNetwork::send(const std::string& origin, const std::string& node, const ModelRow& row,
                         const std::set<std::string>& passed, Holdings& holdings) const {
    const Topology& topology = m_fixture.topology;
    for (const PropagationSpec& wire : topology.propagations) {
        const std::optional<ModelRow> sent =
            wire.from == node && !passed.contains(wire.to) ? sieved(wire.name, origin, row) : std::nullopt;
        if (!sent) {
            continue;
        }
        std::set<std::string> further = passed;
        further.insert(wire.to);
        const Forward forward = named(topology.nodes, wire.to)->forward;
        if (const std::optional<ModelRow> applied =
                m_sieves.contains(wire.to + "_apply") ? sieved(wire.to + "_apply", origin, *sent) : std::nullopt) {
            holdings[wire.to].insert(fmt::format("'{}',{},{},{}", applied->table, applied->id, applied->a, applied->b));
            if (forward == Forward::Apply) {
                capture(wire.to, *applied, further, holdings);
            }
        }
        if (forward == Forward::Queue) {
            send(origin, wire.to, *sent, further, holdings);
        }
    }
}

QString RandomNetwork::difference() const {
    Holdings holdings;
    for (const auto& [node, rows] : m_written) {
        for (const ModelRow& row : rows) {
            holdings[node].insert(fmt::format("'{}',{},{},{}", row.table, row.id, row.a, row.b));
            capture(node, row, {node}, holdings);
        }
    }
    for (const ApplySpec& apply : m_fixture.topology.applies) {
        std::set<std::string> found;
        for (const char* table : {"t", "u"}) {
            for (const QString& row :
                 queryRows(m_fixture.database(apply.node), fmt::format("SELECT '{0}', * FROM {0}", table))) {
                if (!row.contains("no such table")) {
                    found.insert(row.toStdString());
                }
            }
        }
        if (found != holdings[apply.node]) {
            return QString::fromStdString(fmt::format("{} has {}\nfor {}", apply.node, fmt::join(found, " "),
                                                      fmt::join(holdings[apply.node], " ")));
        }
    }
    return {};
}

} // namespace redoweave::test
