#include "engine/base/SqlText.h"
#include "engine/base/notices/Previews.h"
#include "engine/features/check/CheckParts.h"
#include "engine/features/check/TableFlow.h"
#include "engine/model/StoredRow.h"
#include "engine/rules/DeliveredTable.h"
#include "engine/rules/RuleChain.h"
#include "engine/spi/Inspector.h"
#include "engine/topology/Spelling.h"

#include <unordered_set>

namespace redoweave::check {
namespace {

/// One check reads no more rows than this, since every start and every edit waits for it.
constexpr std::int64_t mostRows = 500'000;

bool choosesRows(const std::vector<DeliveredTable>& deliveries) {
    return !deliveries.empty() &&
           std::ranges::none_of(deliveries, [](const DeliveredTable& each) { return each.conditions.empty(); });
}

class OrphanCounter {
public:
    OrphanCounter(const Inspector& inspector, std::string location, const std::vector<ElementRules>& rules,
                  const std::string& origin, std::int64_t& rowsLeft)
        : m_inspector(inspector), m_location(std::move(location)), m_chain(rules, origin), m_rowsLeft(rowsLeft) {}

    /// The rows that arrive, and whose parent at the origin does not. Nothing where there are too many rows to tell.
    std::optional<std::uint64_t> count(const Reference& reference) {
        std::unordered_set<std::string> lost;
        std::uint64_t orphans = 0;
        const bool whole =
            scan(reference.parent, reference.parentColumns,
                 [&](std::string key, bool arrives) { arrives ? void() : void(lost.insert(std::move(key))); }) &&
            (lost.empty() || scan(reference.table, reference.columns, [&](const std::string& key, bool arrives) {
                 orphans += arrives && lost.contains(key) ? 1U : 0U;
             }));
        return whole ? std::optional(orphans) : std::nullopt;
    }

private:
    /// Visits the values in `columns` of each row that has no NULL in them.
    bool scan(const std::string& table, const std::vector<std::string>& columns,
              const std::function<void(std::string, bool arrives)>& visit) {
        CopySink sink;
        sink.onRow = [&](const RowChange& insert) {
            const Row key = mapEach(columns, [&](const std::string& column) {
                const std::optional<std::size_t> place = sql::indexIn(insert.table->columns(), column);
                return place ? insert.after[*place] : Value();
            });
            bool arrives = false;
            m_chain.pass(insert, [&](const RowChange& /*outcome*/) { arrives = true; });
            if (!contains(key, Value())) {
                visit(StoredRow::bytesOf(key), arrives);
            }
        };
        return m_rowsLeft > 0 && m_inspector.scan(
                                     m_location, [&](const SchemaObject& each) { return each.name == table; }, sink,
                                     [this] { return --m_rowsLeft <= 0; });
    }

    const Inspector& m_inspector;
    std::string m_location;
    RuleChain m_chain;
    std::int64_t& m_rowsLeft;
};

/// The first element of the leg after whose rules only some of the table's rows are left.
std::string chooserOf(const Topology& topology, const Leg& leg, const SchemaObject& table) {
    std::vector<ElementRules> passed;
    for (const auto& [element, sets] : leg.ruleSets()) {
        passed.push_back(rulesOf(topology, *element, *sets));
        if (choosesRows(deliveriesOf(passed, leg.capture->node, table))) {
            return *element;
        }
    }
    return leg.apply->name;
}

void checkLeg(const Topology& topology, const Leg& leg, const DatabaseSummary& origin, std::int64_t& rowsLeft,
              Problems& found) {
    std::vector<ElementRules> rules;
    for (const auto& [element, sets] : leg.ruleSets()) {
        if (sets->include || sets->exclude) {
            rules.push_back(rulesOf(topology, *element, *sets));
        }
    }
    const NodeSpec& node = *leg.nodes.front();
    const auto isChosenFrom = [&](const TableSummary& table) {
        return choosesRows(deliveriesOf(rules, node.name, table.object));
    };
    if (rules.empty() || node.address.text.empty() || std::ranges::none_of(origin.tables, isChosenFrom)) {
        return;
    }
    OrphanCounter counter(inspectorOf(node), topology.locationOf(node), rules, node.name, rowsLeft);
    for (const Reference& reference : inspectorOf(node).references(topology.locationOf(node))) {
        const TableSummary* child = named(origin.tables, reference.table);
        const TableSummary* parent = named(origin.tables, reference.parent);
        if (child == nullptr || parent == nullptr || !isChosenFrom(*parent) ||
            deliveriesOf(rules, node.name, child->object).empty()) {
            continue;
        }
        const std::optional<std::uint64_t> orphans = counter.count(reference);
        if (orphans ? *orphans > 0 : !isChosenFrom(*child)) {
            appendOnce(found, problemAt(chooserOf(topology, leg, parent->object), "include",
                                        orphans ? notices::subsetOrphans(parent->name, child->name,
                                                                         joined(reference.columns), *orphans)
                                                : notices::subsetMayOrphan(parent->name, child->name,
                                                                           joined(reference.columns))));
        }
    }
}

} // namespace

void checkReferences(const RouteGraph& graph, const Summaries& summaries, Problems& found) {
    std::int64_t rowsLeft = mostRows;
    for (const Leg& leg : graph.legs()) {
        try {
            if (const auto origin = summaries.find(leg.capture->node); origin != summaries.end()) {
                checkMasks(graph.topology(), leg, summaries, found);
                checkLeg(graph.topology(), leg, origin->second, rowsLeft, found);
            }
        } catch (const Error&) {
            continue; // Other checks report a rule that fails, and a database that cannot be read.
        }
    }
}

} // namespace redoweave::check
