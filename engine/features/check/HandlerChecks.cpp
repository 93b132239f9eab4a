#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Checks.h"
#include "engine/features/check/TableFlow.h"
#include "engine/topology/file/TopologyKeys.h"

namespace redoweave::check {
namespace {

using Arrivals = std::vector<const TableArrival*>;

bool isFor(const ConflictHandler& handler, const FlowTable& table) {
    return handler.table.empty() || sql::fits(table.name(), handler.table);
}

void checkOnTable(const ConflictHandler& handler, const Location& place, const TableArrival& arrival, Problems& found) {
    const FlowTable& table = *arrival.table;
    const std::vector<std::string>* substitute = substituteKeyOf(*arrival.leg->apply, table.name());
    for (const std::string& column : handler.columns) {
        if (sql::isAmong(column, substitute != nullptr ? *substitute : table.object.key)) {
            place.report(notices::handlerOnKey(column, table.name()), found);
        }
    }
    // The winning side supplies all of the handler's columns, not only those that it changed.
    const bool single = handler.columns.size() == 1 && !isPattern(handler.columns.front());
    const bool takesList = (handler.ranks() || handler.method == ConflictMethod::Overwrite) && !single;
    // A server sends whole new rows, but without old ones an update simply overwrites.
    const bool needsOld = table.byIdentity ? handler.method != ConflictMethod::Overwrite : takesList;
    for (const std::size_t index : table.unlogged) {
        const std::string& column = table.shape.columns()[index];
        if (needsOld && table.updates && (handler.columns.empty() || lists(handler, column))) {
            place.report(table.needs(index, *arrival.leg->capture), found);
        }
    }
}

void checkHandler(const ConflictHandler& handler, const Location& place, const Arrivals& arrivals, bool complete,
                  Problems& found) {
    std::set<std::string> tables;
    std::vector<std::string> columns;
    for (const TableArrival* arrival : arrivals) {
        tables.insert(arrival->table->name());
        if (isFor(handler, *arrival->table)) {
            checkOnTable(handler, place, *arrival, found);
            sql::addNames(columns, arrival->table->shape.columns());
        }
    }
    const std::string shown = handler.table.empty() ? "*" : handler.table;
    if (complete && columns.empty() && shown != "*") {
        place.report(notices::handlerNamesNoTable(shown, choicesFor(shown, {tables.begin(), tables.end()})), found);
    }
    std::vector<std::string> wanted = handler.columns;
    if (handler.ranks()) {
        wanted.push_back(handler.by);
    }
    for (const std::string& column : wanted) {
        const auto fits = [&](const std::string& real) { return sql::fits(real, column); };
        if (complete && !columns.empty() && std::none_of(columns.begin(), columns.end(), fits)) {
            place.report(isPattern(column) ? notices::patternFindsNoColumn(column)
                                           : notices::handlerLacksColumn(column, shown, choicesFor(column, columns)),
                         found);
        }
    }
}

/// The handler that decides a column, or with no name the row as a whole. Null where none does.
const ConflictHandler* deciderOf(const TableArrival& arrival, const std::string& column) {
    const ConflictHandler* ofRow = nullptr;
    for (const ConflictHandler& handler : arrival.leg->apply->conflicts) {
        if (!isFor(handler, *arrival.table) ||
            (handler.ranks() && !sql::isAmong(handler.by, arrival.table->shape.columns()))) {
            continue;
        }
        const bool ranksBy = handler.ranks() && !handler.columns.empty() && sql::sameName(handler.by, column);
        if (!column.empty() && (ranksBy || lists(handler, column))) {
            return &handler;
        }
        ofRow = ofRow == nullptr && handler.columns.empty() ? &handler : ofRow;
    }
    return ofRow;
}

/// Why this handler and the other side's would leave different values, or null.
const NoticeKind* disagreementOf(const ConflictHandler& mine, const ConflictHandler* theirs) {
    if (theirs == nullptr) {
        return &notices::handlerOneSided;
    }
    const auto takesSide = [](const ConflictHandler& handler) {
        return handler.method == ConflictMethod::Overwrite || handler.method == ConflictMethod::Discard;
    };
    if (takesSide(mine) && mine.method == theirs->method) {
        return &notices::handlersSwap;
    }
    const bool oneList = std::ranges::is_permutation(mine.columns, theirs->columns, sql::sameName);
    const bool alike =
        mine.method == theirs->method && (!mine.ranks() || (oneList && sql::sameName(mine.by, theirs->by)));
    return alike || (oneList && takesSide(mine) && takesSide(*theirs)) ? nullptr : &notices::handlersDiffer;
}

/// `there` and `back` bring one table from each of two nodes to the other.
void checkPair(const TableArrival& there, const TableArrival& back, Problems& found) {
    const ApplySpec& apply = *there.leg->apply;
    const std::string& table = there.table->name();
    if (there.table->keyIsRowid && back.table->keyIsRowid && apply.originColumn.empty()) {
        Location{apply.name, "origin_column"}.report(
            notices::sameIds(table, back.leg->apply->node, apply.node, apply.node), found);
    }
    std::vector<std::string> columns{""};
    std::ranges::copy_if(there.table->shape.columns(), std::back_inserter(columns), [&](const std::string& column) {
        return !sql::isAmong(column, there.table->object.key) && sql::isAmong(column, back.table->shape.columns());
    });
    for (const std::string& column : columns) {
        const ConflictHandler* mine = deciderOf(there, column);
        if (const NoticeKind* disagreement =
                mine != nullptr ? disagreementOf(*mine, deciderOf(back, column)) : nullptr) {
            const char* method = keys::wordFor(mine->method);
            Location{apply.name, "conflicts"}
                .at(static_cast<std::size_t>(mine - apply.conflicts.data()))
                .report((*disagreement)(table, apply.name, back.leg->apply->name, method), found);
        }
    }
}

/// The last leg by which a table's changes come to each other table, through apply forwarding too.
std::map<const FlowTable*, const TableArrival*> reachOf(const FlowTable* start,
                                                        std::map<const FlowTable*, Arrivals>& leaving) {
    std::map<const FlowTable*, const TableArrival*> reached;
    for (std::deque<const FlowTable*> senders{start}; !senders.empty(); senders.pop_front()) {
        for (const TableArrival* arrival : leaving[senders.front()]) {
            if (reached.try_emplace(arrival->held, arrival).second &&
                arrival->leg->nodes.back()->forward == Forward::Apply) {
                senders.push_back(arrival->held);
            }
        }
    }
    return reached;
}

} // namespace

void checkHandlers(const RouteGraph& graph, const TableFlow& flow, Problems& found) {
    std::map<const ApplySpec*, Arrivals> byApply;
    for (const Leg& leg : graph.legs()) {
        byApply.try_emplace(leg.apply);
    }
    std::map<const FlowTable*, Arrivals> leaving;
    for (const TableArrival& arrival : flow.arrivals()) {
        if (arrival.table->isPlain()) {
            byApply[arrival.leg->apply].push_back(&arrival);
            leaving[arrival.source].push_back(&arrival);
        }
    }
    for (const auto& [apply, arrivals] : byApply) {
        for (std::size_t i = 0; i < apply->conflicts.size(); ++i) {
            checkHandler(apply->conflicts[i], Location{apply->name, "conflicts"}.at(i), arrivals, flow.complete(),
                         found);
        }
        std::map<const FlowTable*, std::map<const FlowTable*, const TableArrival*>> reaches;
        for (const TableArrival* there : arrivals) {
            if (!graph.leads(apply->node, there->leg->capture->node)) {
                continue;
            }
            const auto [reach, isNew] = reaches.try_emplace(there->held);
            if (isNew) {
                reach->second = reachOf(there->held, leaving);
            }
            if (const auto back = reach->second.find(there->source); back != reach->second.end()) {
                checkPair(*there, *back->second, found);
            }
        }
    }
}

} // namespace redoweave::check
