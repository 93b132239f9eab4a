#include "engine/runtime/move/Reversal.h"

#include "engine/base/notices/Moves.h"
#include "engine/features/check/Check.h"
#include "engine/features/retire/Retirement.h"
#include "engine/rules/Matching.h"
#include "engine/runtime/commands/EditCommands.h"
#include "engine/runtime/commands/ElementCommands.h"
#include "engine/runtime/move/CatchUp.h"
#include "engine/runtime/move/Move.h"
#include "engine/runtime/move/MoveRecord.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/Target.h"
#include "engine/topology/Routes.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StoredNames.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave {
namespace {

/// A rule that only chooses tables means the same in both directions.
bool choosesOnlyTables(const ElementRules& rules) {
    return std::ranges::all_of(
        concatenated(rules.include.value_or(std::vector<Rule>()), rules.exclude),
        [](const Rule& rule) { return rule == Rule{.schema = rule.schema, .table = rule.table}; });
}

std::string freeName(const Topology& topology, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; topology.hasName(name) || isStoredName(topology, name); ++number) {
        name = wanted + "_" + std::to_string(number);
    }
    return name;
}

} // namespace

Topology reversalOf(const Topology& written, const std::string& apply) {
    readUneditedFile(RunningTopology().of(written.file).value_or(written));
    std::vector<Route> others = routesOf(written);
    const std::vector<Route> ways = allWhere(others, [&](const Route& route) { return route.apply == apply; });
    if (ways.size() != 1 || spansMachines(written)) {
        throw Error(notices::cannotReverse(apply));
    }
    const Route& way = ways.front();
    const CaptureSpec& capture = *named(written.captures, way.capture);
    const ApplySpec& last = *named(written.applies, apply);
    const NodeSpec& old = *named(written.nodes, capture.node);
    const NodeSpec& next = *named(written.nodes, last.node);
    if (!old.members.empty() || !next.members.empty() || stageOn(written.applies, old.name) != nullptr ||
        stageOn(written.captures, next.name) != nullptr) {
        throw Error(notices::cannotReverse(apply));
    }
    const auto isRuled = [&](const std::string& wire) {
        return named(written.propagations, wire)->rules != RuleSets();
    };
    const std::vector<std::string> ruled = allWhere(way.propagations, isRuled);
    if (!std::ranges::all_of(rulesOn(written, way), choosesOnlyTables) || !last.originColumn.empty() ||
        ruled.size() > 1) {
        throw Error(notices::rulesIrreversible(apply));
    }

    Topology reversed = written;
    std::erase(others, way);
    std::erase(reversed.applies, last);
    if (std::ranges::count(others, way.capture, &Route::capture) == 0) {
        std::erase(reversed.captures, capture);
    }
    std::erase_if(reversed.propagations, [&](const PropagationSpec& wire) {
        return contains(way.propagations, wire.name) && std::ranges::none_of(others, [&](const Route& other) {
                   return contains(other.propagations, wire.name);
               });
    });
    // The names of the way that ends stay taken, since its state lasts until the engine has taken this up.
    reversed.captures.push_back({.name = freeName(written, next.name + "_capture"),
                                 .node = next.name,
                                 .supplementalLogging = SupplementalLogging::Key,
                                 .rules = capture.rules,
                                 .setReplicaIdentity = capabilitiesOf(next).retainsLog});
    reversed.propagations.push_back(
        {.name = freeName(written, next.name + "_to_" + old.name),
         .from = next.name,
         .to = old.name,
         .rules = ruled.empty() ? RuleSets() : named(written.propagations, ruled.front())->rules});
    reversed.applies.push_back({.name = freeName(written, old.name + "_apply"),
                                .node = old.name,
                                .instantiate = Instantiate::None,
                                .allowDuplicateRows = true,
                                .keys = last.keys,
                                .rules = last.rules});
    requireStartable(checkStructure(reversed));
    requireStartable(checkDatabases(reversed));
    return reversed;
}

const ApplySpec* unfinishedWayBack(const Topology& written) {
    return firstWhere(written.applies, [&](const ApplySpec& apply) {
        return MoveRecord::of(written, apply).wayBack && targetOf(written, apply).peek().progress.empty();
    });
}

Reversal::Reversal(const Topology& written, const std::string& apply, Topology reversed, Findings& findings)
    : m_reversed(std::move(reversed)), m_newNode(named(written.applies, apply)->node) {
    ApplySpec& back = m_reversed.applies.back();
    const NodeSpec& old = *named(written.nodes, back.node);
    const std::vector<ElementRules> rules =
        rulesOn(m_reversed, {m_reversed.captures.back().name, {m_reversed.propagations.back().name}, back.name});
    const std::vector<SchemaObject> tables = allWhere(tablesOf(written, m_newNode), [&](const SchemaObject& table) {
        return !namesAfter(rules, m_newNode, table).empty();
    });
    const std::vector<SchemaObject> oldTables = tablesOf(written, old.name);
    for (const SchemaObject& table : tables) {
        const SchemaObject* held =
            firstWhere(oldTables, [&](const SchemaObject& each) { return sql::sameName(each.name, table.name); });
        if (held == nullptr) {
            m_tablesToCopy.push_back(table.name);
            continue;
        }
        for (const Column& column : table.columns) {
            if (!column.generated && !sql::isAmong(column.name, columnNamesOf(*held))) {
                findings.push_back(notices::columnNotAtOrigin(table.name, column.name));
            }
        }
    }
    back.columnTypes = inspectorOf(old)
                           .cutOverTarget(written.locationOf(old), back, nullptr)
                           ->typesForWayBack(tables, named(written.applies, apply)->columnTypes, findings);
}

std::string Reversal::carryOut(Client& engine,
                               const std::function<void(const std::vector<std::string>&)>& onWait) const {
    const ApplySpec& back = m_reversed.applies.back();
    const NodeSpec& old = *named(m_reversed.nodes, back.node);
    // If the old database was a target before, its progress is of a stream that has ended.
    if (const std::optional<Notice> left = removeBookkeeping(m_reversed, old)) {
        throw Error(*left);
    }
    inspectorOf(old)
        .cutOverTarget(m_reversed.locationOf(old), back, nullptr)
        ->becomeFollowerOf(storedNameOf(*named(m_reversed.nodes, m_newNode)));
    MoveRecord{.wayBack = true}.store(m_reversed, back);
    saveTopology(m_reversed);
    engine.ask(command::Reload{.discard = true, .sweeps = true});
    std::optional<Notice> obstacle = catchUp(engine, m_reversed, back.name, onWait);
    if (!obstacle && !m_tablesToCopy.empty()) {
        engine.ask(command::RequestCopy{back.name, m_tablesToCopy});
    }
    return obstacle ? throw Error(*obstacle) : back.name;
}

} // namespace redoweave
