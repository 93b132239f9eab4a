#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Checks.h"
#include "engine/base/notices/Topology.h"
#include "engine/features/check/TableFlow.h"
#include "engine/rules/Matching.h"
#include "engine/topology/Spelling.h"

namespace redoweave::check {
namespace {

using Arrivals = std::vector<const TableArrival*>;

void checkKeyless(const TableFlow& flow, Problems& found) {
    std::set<std::pair<const CaptureSpec*, const FlowTable*>> reported;
    for (const TableArrival& arrival : flow.arrivals()) {
        const FlowTable& table = *arrival.table;
        if (!table.shape.key().empty() || substituteKeyOf(*arrival.leg->apply, table.name()) != nullptr) {
            continue;
        }
        if (table.keyLostAt) {
            table.keyLostAt->report(notices::keyDropped(arrival.source->name(), joined(arrival.source->object.key)),
                                    found);
        } else if (table.keyless && reported.emplace(arrival.leg->capture, arrival.source).second) {
            found.push_back(
                problemAt(arrival.leg->capture->name, {}, notices::tableWithoutKey(arrival.source->name())));
        }
    }
}

std::optional<Notice> faultOfKey(const ApplySpec& apply, const std::vector<std::string>& key, const FlowTable& table,
                                 const CaptureSpec* capture) {
    const std::vector<std::string>& columns = table.shape.columns();
    for (const std::string& name : key) {
        const std::optional<std::size_t> column = sql::indexIn(columns, name);
        if (!column && !sql::sameName(name, apply.originColumn)) {
            return notices::keyOfUnknownColumn(table.name(), name, choicesFor(name, columns));
        }
        if (column && capture != nullptr && (table.updates || table.deletes) && table.unlogged.contains(*column)) {
            return table.needs(*column, *capture);
        }
    }
    return std::nullopt;
}

void checkSubstituteKeys(const ApplySpec& apply, const Arrivals& arrivals, const TableFlow& flow, Problems& found) {
    const std::map<std::string, const FlowTable*>& held = flow.heldAt(apply.node);
    for (const auto& [name, key] : apply.keys) {
        const auto table = held.find(sql::folded(name));
        std::optional<Notice> fault;
        bool arrives = false;
        for (const TableArrival* arrival : arrivals) {
            if (!fault && sql::sameName(arrival->table->name(), name)) {
                fault = faultOfKey(apply, key, *arrival->table, arrival->leg->capture);
                arrives = true;
            }
        }
        if (!arrives && table != held.end()) {
            fault = faultOfKey(apply, key, *table->second, nullptr);
        } else if (!arrives && flow.complete()) {
            const auto near = nearest(name, mapEach(held, [](const auto& each) { return each.second->name(); }));
            fault = near ? notices::mistypedName("keys", name, *near) : notices::keyOfUnknownTable(name);
        }
        if (fault) {
            found.push_back(problemAt(apply.name, "keys", *fault));
        }
    }
}

/// `arrivals` are all those that fill one table of a target.
void checkSharing(const Arrivals& arrivals, Problems& found) {
    for (const TableArrival* arrival : arrivals) {
        const ApplySpec& apply = *arrival->leg->apply;
        const CaptureSpec& capture = *arrival->leg->capture;
        const std::string& table = arrival->held->name();
        const auto other = [&](const auto& fits) {
            const auto each = std::ranges::find_if(arrivals, fits);
            return each != arrivals.end() ? (*each)->leg : nullptr;
        };
        const auto foreign = [&](const TableArrival* each) { return each->leg->capture->node != capture.node; };
        const Leg* twin = other([&](const TableArrival* each) { return each->source == arrival->source; });
        if (twin->capture != &capture && (DeliveryPath{{twin}}.hasRules() || DeliveryPath{{arrival->leg}}.hasRules())) {
            Location{apply.name}.report(notices::capturesOverlap(twin->capture->name, capture.name, table, apply.node),
                                        found);
        }
        if (!apply.originColumn.empty()) {
            continue;
        }
        if (const Leg* rival = other(foreign); rival != nullptr && apply.instantiate == Instantiate::Replace) {
            Location{apply.name, "instantiate"}.report(
                notices::replaceOnSharedTable(table, capture.node, rival->capture->node), found);
        }
        const Leg* rival = other([&](const TableArrival* each) { return foreign(each) && each->table->keyIsRowid; });
        if (rival != nullptr && arrival->table->keyIsRowid) {
            Location{apply.name, "origin_column"}.report(
                notices::sameIds(table, capture.node, rival->capture->node, apply.node), found);
        }
    }
}

/// The table from which a full-text index takes its text, if it names one.
std::string contentOf(const SchemaObject& object) {
    const std::vector<std::string_view> tokens = sql::tokensOf(object.sql);
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (sql::sameName(tokens[i], "content") && tokens[i + 1] == "=") {
            return sql::unquoted(tokens[i + 2]);
        }
    }
    return {};
}

void checkLeak(const Topology& topology, const TableArrival& arrival, Problems& found) {
    const std::string content = contentOf(arrival.table->object);
    for (const auto& [element, sets] :
         content.empty() ? decltype(arrival.leg->ruleSets())() : arrival.leg->ruleSets()) {
        const ElementRules rules = rulesOf(topology, *element, *sets);
        const Deciders deciders = decidersOf(rules, arrival.leg->capture->node, content, RuleOperation::Insert);
        const auto* masking = firstWhere(deciders.admitting, [](const Rule* rule) { return hidesSomething(*rule); });
        // Unless a rule names the index in full, it is left out.
        if (isNamedInFull(rules, arrival.leg->capture->node, arrival.table->name()) &&
            (masking != nullptr || deciders.admitting.empty() || !deciders.narrowing.empty())) {
            const Location place = masking != nullptr
                                       ? useOf(topology, *element, *sets, false)
                                             ->place.at(static_cast<std::size_t>(*masking - rules.include->data()))
                                       : Location{*element, rules.exclude.empty() ? "include" : "exclude"};
            place.report(notices::virtualTableLeaks(arrival.table->name(), content), found);
            return;
        }
    }
}

} // namespace

const std::vector<std::string>* substituteKeyOf(const ApplySpec& apply, const std::string& table) {
    const auto* key = firstWhere(apply.keys, [&](const auto& each) { return sql::sameName(each.first, table); });
    return key != nullptr ? &key->second : nullptr;
}

void checkTables(const RouteGraph& graph, const TableFlow& flow, Problems& found) {
    checkKeyless(flow, found);
    std::map<const ApplySpec*, Arrivals> byApply;
    for (const Leg& leg : graph.legs()) {
        byApply.try_emplace(leg.apply);
    }
    std::map<std::pair<std::string, std::string>, Arrivals> byTable;
    for (const TableArrival& arrival : flow.arrivals()) {
        if (arrival.table->isPlain()) {
            byApply[arrival.leg->apply].push_back(&arrival);
            byTable[{arrival.leg->apply->node, arrival.held->name()}].push_back(&arrival);
        } else if (arrival.table->object.type == ObjectType::VirtualTable) {
            checkLeak(graph.topology(), arrival, found);
        }
    }
    for (const auto& [apply, arrivals] : byApply) {
        checkSubstituteKeys(*apply, arrivals, flow, found);
    }
    for (const auto& [table, arrivals] : byTable) {
        checkSharing(arrivals, found);
    }
}

} // namespace redoweave::check
