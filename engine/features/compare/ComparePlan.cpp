#include "engine/features/compare/ComparePlan.h"

#include "engine/apply/conflicts/ConflictPolicy.h"
#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Replication.h"
#include "engine/features/compare/DerivedTable.h"
#include "engine/features/compare/HandlerEffects.h"
#include "engine/spi/Backend.h"
#include "engine/topology/Spelling.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

/// Planning a table takes some queries, during which the target's read transaction is open.
constexpr std::size_t tablesPerSlice = 100;

/// A node whose changes an origin applies to its table, and does not send on as its own.
struct ForeignOrigin {
    std::size_t host = 0; ///< The party of the origin that holds the rows.
    std::string node;
    bool toldApart = false; ///< A rule or an origin column would take its rows for the host's.
};

/// A TablePlan while its sources are being gathered.
struct Draft {
    TablePlan planned;
    std::vector<bool> varies;
    std::optional<Notice> refusal;
    std::optional<Notice> keepsExtras;
    std::vector<ForeignOrigin> foreignOrigins;
    std::set<std::size_t> altered; ///< The parties whose rows the rules filter or mask.
    bool wanted = false;
    bool apart = false;                  ///< Some origin does not receive the other origins' changes to the table.
    bool cyclic = false;                 ///< The target's own changes to the table reach an origin.
    std::optional<std::size_t> seekable; ///< The column by which all of its sources can read a range.
    /// The columns that come unchanged from SQLite, with their affinities there.
    std::map<std::size_t, Affinity> affinities;
    std::set<std::string> generated; ///< The origins' generated columns, which the target should have too.
};

/// Derives the target's tables from the origins' through the rules, and decides which of them can be compared.
class ComparePlanner {
public:
    ComparePlanner(const Topology& topology, const ApplySpec& apply, const Parties& parties,
                   const std::vector<Description>& descriptions, TargetReader& reader)
        : m_topology(topology), m_routes(routesOf(topology)), m_apply(apply),
          m_applyRules(rulesOf(topology, apply.name, apply.rules)), m_parties(parties), m_descriptions(descriptions),
          m_reader(reader) {}

    ComparePlan plan(const std::vector<std::string>& tables, const Slice* slice) {
        for (std::size_t party = 0; party < m_parties.all.size(); ++party) {
            findProgress(party);
        }
        if (std::count(m_plan.progress.begin(), m_plan.progress.end(), nullptr) == std::ssize(m_plan.progress)) {
            throw Error(notices::nothingToCompare(m_apply.name));
        }
        for (std::size_t party = 0; m_parties.streamsOverlap && party < m_parties.all.size(); ++party) {
            findInFlight(party);
        }
        for (std::size_t party = 0; party < m_parties.all.size() && m_parties.all[party].route; ++party) {
            const std::vector<ElementRules> rules = rulesTo(m_topology, *m_parties.all[party].route);
            for (const OriginTable& table : m_descriptions[party].tables) {
                // A database of another dialect gets no virtual tables.
                if (table.shape.traits().owner.empty() || capabilitiesOf(target()).hasCommonDialect) {
                    for (const DerivedTable& derived : derive(rules, m_parties.all[party].node, table.shape)) {
                        addSource(party, table, derived);
                    }
                }
            }
        }
        choose(tables);
        if (slice != nullptr) {
            choose(*slice);
        }
        for (auto& [name, draft] : m_drafts) {
            if (draft.wanted) {
                finish(draft);
            }
        }
        return std::move(m_plan);
    }

private:
    [[nodiscard]] const NodeSpec& target() const { return *named(m_topology.nodes, m_apply.node); }

    void findProgress(std::size_t party) {
        const Party& origin = m_parties.all[party];
        const Progress*& found = m_plan.progress.emplace_back();
        bool replaced = false;
        for (const Progress& progress : m_reader.applyState().progress) {
            found = origin.route && progress.stream.id == m_descriptions[party].stream ? &progress : found;
            replaced = replaced || (origin.route && progress.stream.capture == origin.capture);
        }
        if (replaced && found == nullptr) {
            throw Error(notices::streamReplaced(origin.node));
        }
    }

    [[nodiscard]] std::vector<const Route*> routesBetween(const std::string& capture, const std::string& node) const {
        return allWhere(pointersTo(m_routes), [&](const Route* route) {
            return route->capture == capture && named(m_topology.applies, route->apply)->node == node;
        });
    }

    /// A stream's changes are in flight from the lowest position among the target and the origins.
    void findInFlight(std::size_t party) {
        const Party& sender = m_parties.all[party];
        const Progress* here = m_plan.progress[party];
        NoteInFlight& request =
            m_plan.inFlight.emplace_back(NoteInFlight{here != nullptr ? here->position.scn : INT64_MAX});
        for (std::size_t i = 0; i < m_parties.all.size() && m_parties.all[i].route; ++i) {
            const Party& receiver = m_parties.all[i];
            const auto applied = m_descriptions[i].applied.find(m_descriptions[party].stream);
            if (m_descriptions[i].failed.contains(m_descriptions[party].stream)) {
                m_failedAt[receiver.node] = sender.node;
            }
            if (routesBetween(sender.capture, receiver.node).empty()) {
                if (!sender.route && receiver.cyclic && !isFedByTarget(receiver.node)) {
                    request.after = 0;
                    request.untrackedNodes.push_back(receiver.node);
                }
            } else if (applied != m_descriptions[i].applied.end()) {
                request.after = std::min(request.after, applied->second);
            } else {
                m_copying = sender.node;
            }
        }
    }

    [[nodiscard]] bool isFedByTarget(const std::string& node) const {
        return std::ranges::any_of(m_parties.all, [&](const Party& party) {
            return !party.route && !routesBetween(party.capture, node).empty();
        });
    }

    void addSource(std::size_t party, const OriginTable& table, const DerivedTable& derived) {
        const Party& origin = m_parties.all[party];
        const std::string name = nameAt(target(), derived.shape);
        const auto [entry, isNew] = m_drafts.try_emplace({name, m_apply.originColumn.empty() ? "" : origin.node});
        Draft& draft = entry->second;
        if (isNew) {
            draft = {{{derived.shape}, name, origin.node}, derived.varies};
        }
        if (std::vector<std::string>& sources = draft.planned.sources[party];
            !sql::isAmong(table.shape.name(), sources)) {
            sources.push_back(table.shape.name());
        }
        if (draft.planned.table.shape.columns() != derived.shape.columns()) {
            draft.refusal = notices::comparedShapes(name);
            return;
        }
        std::transform(draft.varies.begin(), draft.varies.end(), derived.varies.begin(), draft.varies.begin(),
                       std::logical_or());
        draft.apart = draft.apart || table.appliedFrom.empty();
        if (!derived.keepsDeleted.empty()) {
            draft.keepsExtras = notices::comparedKeepsDeleted(name, derived.keepsDeleted);
        }
        const bool goesBack = origin.cyclic && checkReverseRoute(origin, derived, draft);
        if (const auto failed = m_failedAt.find(origin.node);
            failed != m_failedAt.end() && (goesBack || !table.appliedFrom.empty())) {
            draft.planned.originError = notices::comparedErrorsAtOrigin(name, origin.node, failed->second);
        }
        draft.cyclic = draft.cyclic || goesBack || (origin.cyclic && entersRing(origin, derived));
        noteColumns(party, table, derived, isNew, draft);
        if (derived.narrowed || derived.masked) {
            draft.altered.insert(party);
        }
        if (named(m_topology.nodes, origin.node)->forward != Forward::Apply) {
            for (const std::string& filler : table.appliedFrom) {
                draft.foreignOrigins.push_back({party, filler, derived.byOrigin || !m_apply.originColumn.empty()});
            }
        }
        if (!m_copying.empty() || awaitsCopy(m_plan.progress[party], table.shape)) {
            draft.refusal = notices::comparedCopying(name, m_copying.empty() ? origin.node : m_copying);
        }
        if (derived.obstacle) {
            draft.refusal = notices::comparedByChange(name, derived.obstacle->first, derived.obstacle->second);
        }
    }

    /// Whether the target captures a table for an origin that it reaches only through other nodes' applies.
    [[nodiscard]] bool entersRing(const Party& origin, const DerivedTable& derived) const {
        return !isFedByTarget(origin.node) && std::ranges::any_of(m_parties.all, [&](const Party& own) {
            const RuleSets& rules = named(m_topology.captures, own.capture)->rules;
            return !own.route && !derive({rulesOf(m_topology, own.capture, rules)}, own.node, derived.shape).empty();
        });
    }

    void noteColumns(std::size_t party, const OriginTable& table, const DerivedTable& derived, bool isFirst,
                     Draft& draft) const {
        const bool sameDialect = !table.shape.isNative() && capabilitiesOf(target()).hasCommonDialect;
        const std::vector<ColumnComparison>& comparisons = table.shape.traits().comparisons;
        std::optional<std::size_t> seekable;
        for (std::size_t i = 0; i < derived.intact.size(); ++i) {
            const std::optional<std::size_t> source = derived.intact[i];
            if (source && !table.seekable.empty() && table.shape.columns()[*source] == table.seekable) {
                seekable = i;
            }
            // Where the origin declares no type, one that the target declares is its owner's choice.
            if (source && sameDialect && *source < comparisons.size() &&
                comparisons[*source].affinity != Affinity::Blob) {
                draft.affinities[i] = comparisons[*source].affinity;
            }
        }
        draft.seekable = isFirst || draft.seekable == seekable ? seekable : std::nullopt;
        draft.planned.keyColumns[{party, table.shape.name()}] = table.seekable;
        if (sameDialect && !derived.transformed && m_apply.originColumn.empty()) {
            draft.generated.insert(table.generated.begin(), table.generated.end());
        }
    }

    static bool awaitsCopy(const Progress* progress, const TableShape& table) {
        if (progress == nullptr || !progress->instantiated || progress->position.part > 0) {
            return true;
        }
        return progress->copy &&
               (progress->copy->tables.empty() || sql::isAmong(table.name(), progress->copy->tables) ||
                sql::isAmong(table.traits().owner, progress->copy->tables));
    }

    /// Returns whether the table is also replicated back to the origin. If so, and either direction filters rows, the
    /// target may rightly have extra rows; if either masks values, the table cannot be compared.
    bool checkReverseRoute(const Party& origin, const DerivedTable& derived, Draft& draft) const {
        bool goesBack = false;
        for (const Party& own : m_parties.all) {
            for (const Route* route :
                 own.route ? std::vector<const Route*>() : routesBetween(own.capture, origin.node)) {
                for (const DerivedTable& back : derive(rulesOn(m_topology, *route), own.node, derived.shape)) {
                    goesBack = true;
                    if (derived.narrowed || back.narrowed) {
                        draft.keepsExtras = notices::comparedKeepsOthers(draft.planned.name, own.node);
                    }
                    if (derived.masked || back.masked) {
                        draft.refusal = notices::comparedMaskedBothWays(draft.planned.name);
                    }
                }
            }
        }
        return goesBack;
    }

    /// Refuses a table whose origin holds other nodes' rows, unless the target is sure to hold those in the same form.
    void checkForeignRows(Draft& draft) const {
        for (const ForeignOrigin& foreign : draft.foreignOrigins) {
            const Party& host = m_parties.all[foreign.host];
            const auto arrives = [&](const auto& source) {
                const Party& sender = m_parties.all[source.first];
                return sender.node == foreign.node &&
                       (!draft.altered.contains(source.first) || meetsSameRules(sender, host));
            };
            const auto& sources = draft.planned.sources;
            if (foreign.toldApart || (foreign.node != m_apply.node && std::ranges::none_of(sources, arrives))) {
                draft.refusal = notices::comparedForeignRows(draft.planned.name, host.node, foreign.node);
                return;
            }
        }
    }

    /// Whether a sender's rows, read at the host, have passed all the rules of their own route to the target.
    [[nodiscard]] bool meetsSameRules(const Party& sender, const Party& host) const {
        std::vector<ElementRules> unmet = rulesOn(m_topology, sender.route.value());
        const auto meet = [&](const Route& route) {
            for (const ElementRules& met : rulesOn(m_topology, route)) {
                std::erase_if(unmet, [&](const ElementRules& rules) {
                    return rules.include == met.include && rules.exclude == met.exclude;
                });
            }
        };
        meet(host.route.value());
        for (const Route* route :
             unmet.empty() ? std::vector<const Route*>() : routesBetween(sender.capture, host.node)) {
            meet(*route);
        }
        return unmet.empty();
    }

    void choose(const std::vector<std::string>& tables) {
        std::vector<std::string> names;
        for (auto& [name, draft] : m_drafts) {
            const std::string& owner = draft.planned.table.shape.traits().owner;
            draft.wanted = tables.empty() || sql::isAmong(name.first, tables) || sql::isAmong(owner, tables);
            sql::addNames(names, {owner, name.first});
        }
        std::erase(names, "");
        if (const auto* table = firstWhere(tables, [&](const auto& each) { return !sql::isAmong(each, names); })) {
            throw Error(notices::noSuchComparedTable(*table, names.empty() ? "-" : joined(names)));
        }
    }

    void choose(const Slice& slice) {
        std::size_t chosen = 0;
        for (auto& [name, draft] : m_drafts) {
            draft.wanted = name >= std::pair(slice.from.table, slice.from.origin) &&
                           (slice.only.empty() || contains(slice.only, name.first));
            if (draft.wanted && ++chosen > tablesPerSlice) {
                m_plan.rest = m_plan.rest.value_or(SliceCursor{name.first, name.second});
                draft.wanted = false;
            }
        }
    }

    void finish(Draft& draft) {
        TablePlan& planned = draft.planned;
        const TableShape shape = planned.table.shape;
        if (!draft.refusal) {
            checkForeignRows(draft);
        }
        if (!draft.refusal) {
            fitToTarget(draft);
        }
        if (draft.refusal) {
            m_plan.notices.push_back(*draft.refusal);
            return;
        }
        bool merged = draft.apart && planned.sources.size() > 1;
        for (const TargetReader::TableOwner& filler : m_reader.ownersOf(shape)) {
            if (!isSource(filler, planned)) {
                draft.keepsExtras = notices::comparedKeepsOthers(planned.name, filler.origin);
                merged = true;
            }
            // A capture that has yet to see a drop or a rename still has the table under its old name.
            for (auto& [party, tables] : planned.sources) {
                const std::string& table = filler.table.empty() ? shape.name() : filler.table;
                if (m_parties.all[party].capture == filler.capture && !sql::isAmong(table, tables)) {
                    tables.push_back(table);
                }
            }
        }
        if (const std::string& owner = shape.traits().owner; !owner.empty() && planned.table.absent) {
            planned.sources.begin()->second.push_back(owner); // For its definition.
        }
        chooseColumns(draft, merged);
        if (draft.keepsExtras) {
            m_plan.notices.push_back(*draft.keepsExtras);
            planned.reportsExtras = false;
        }
        planned.forbidsExtras = m_apply.instantiate == Instantiate::Replace || draft.cyclic;
        planned.writtenByHandler = isWrittenByHandler(m_applyRules, shape);
        if (!draft.cyclic) { // On a cycle, both ends must come to the same value.
            planned.keptByHandlers = columnsKeptByHandlers(m_apply, planned.table.shape);
        }
        planned.stream = m_plan.progress[planned.sources.begin()->first]->stream;
        m_plan.tablePlans.push_back(std::move(planned));
    }

    /// Leaves out non-deterministic columns and, in a `merged` table, additive ones, whose sums no origin has.
    void chooseColumns(Draft& draft, bool merged) {
        ComparedTable& table = draft.planned.table;
        const TableShape& shape = table.shape;
        const ConflictPolicy handlers(m_apply.conflicts, shape, std::nullopt);
        const auto isSum = [&](std::size_t column) {
            const std::vector<ColumnComparison>& comparisons = shape.traits().comparisons;
            return merged && handlers.methodFor(column) == ConflictMethod::Additive && !shape.key().empty() &&
                   !contains(shape.key(), column) &&
                   (column >= comparisons.size() || comparisons[column].affinity != Affinity::Text);
        };
        for (std::size_t i = 0; i < shape.columns().size(); ++i) {
            if (draft.varies[i] || isSum(i)) {
                const NoticeKind& why = draft.varies[i] ? notices::comparedColumnVaries : notices::comparedColumnSummed;
                m_plan.notices.push_back(why(draft.planned.name, shape.columns()[i]));
            } else {
                table.compared.push_back(i);
            }
        }
    }

    /// With an origin column, other origins' rows are never read.
    [[nodiscard]] bool isSource(const TargetReader::TableOwner& filler, const TablePlan& planned) const {
        const bool known = named(m_topology.captures, filler.capture) != nullptr;
        return (!m_apply.originColumn.empty() && filler.origin != planned.origin) ||
               std::ranges::any_of(planned.sources, [&](const auto& source) {
                   const Party& party = m_parties.all[source.first];
                   return known ? party.capture == filler.capture : party.node == filler.origin;
               });
    }

    /// Finds the range column, retyped columns and missing generated ones. The target must have the written columns.
    void compareColumns(Draft& draft) {
        ComparedTable& table = draft.planned.table;
        const std::vector<std::size_t>& key = table.shape.key();
        if (draft.seekable && contains(key, *draft.seekable) &&
            (table.coercions[*draft.seekable] == Coercion::NumericAffinity ||
             table.coercions[*draft.seekable] == Coercion::Integer)) {
            table.keys.column = table.shape.columns()[*draft.seekable];
        }
        for (const auto& [column, affinity] : draft.affinities) {
            if (table.coercions[column] != Coercion::AsIs && table.coercions[column] != coercionOf(affinity)) {
                table.retyped.push_back(column);
            }
        }
        std::ranges::copy_if(draft.generated, std::back_inserter(draft.planned.absentGenerated),
                             [&](const std::string& column) { return !m_reader.hasColumn(table.shape, column); });
    }

    void fitToTarget(Draft& draft) {
        ComparedTable& table = draft.planned.table;
        const TableShape shape = table.shape;
        try {
            TargetReader::Layout layout = m_reader.layoutOf(shape, draft.planned.origin);
            if (std::ranges::any_of(layout.key, [&](std::size_t column) { return draft.varies[column]; })) {
                layout.key.clear();
            }
            table.shape = {shape.name(),    shape.columns(),   layout.key,
                           shape.uniques(), shape.hasRowids(), shape.traits()};
            table.coercions = std::move(layout.coercions);
            table.utf16 = layout.utf16;
            compareColumns(draft);
        } catch (const Error& error) {
            const Notice& notice = error.notice();
            table.absent = notices::tableMissing.matches(notice);
            table.coercions.resize(shape.columns().size());
            if (notices::columnMissing.matches(notice) || notices::keyNotLogged.matches(notice)) {
                table.absent = true; // Like a missing table, it is not read.
                draft.planned.mismatch = notice;
            } else if (!table.absent) {
                throw;
            }
        }
    }

    const Topology& m_topology;
    std::vector<Route> m_routes;
    const ApplySpec& m_apply;
    ElementRules m_applyRules;
    const Parties& m_parties;
    const std::vector<Description>& m_descriptions;
    TargetReader& m_reader;
    std::string m_copying;                         ///< A node whose copy has yet to end at one of the origins.
    std::map<std::string, std::string> m_failedAt; ///< Origins with queued errors, each with the sender of one.
    std::map<std::pair<std::string, std::string>, Draft> m_drafts; ///< By table, and with an origin column by origin.
    ComparePlan m_plan;
};

} // namespace

Parties::Parties(const Topology& topology, const ApplySpec& apply) {
    const std::vector<Route> routes = routesOf(topology);
    const std::set<std::string> fed = nodesFedBy(topology, routes, apply.node);
    bool cyclic = false;
    for (const Route& route : routes) {
        if (route.apply == apply.name) {
            const NodeSpec& node = *named(topology.nodes, named(topology.captures, route.capture)->node);
            all.push_back({route.capture, node.name, route, fed.contains(node.name)});
            cyclic = cyclic || all.back().cyclic;
            streamsOverlap = streamsOverlap || cyclic ||
                             (node.forward != Forward::Apply && stageOn(topology.applies, node.name) != nullptr);
        }
    }
    for (const CaptureSpec& capture : topology.captures) {
        if (cyclic && capture.node == apply.node) {
            all.push_back({capture.name, capture.node});
        }
    }
}

ComparePlan planOf(const Topology& topology, const ApplySpec& apply, const Parties& parties,
                   const std::vector<Description>& descriptions, TargetReader& reader,
                   const std::vector<std::string>& tables, const Slice* slice) {
    return ComparePlanner(topology, apply, parties, descriptions, reader).plan(tables, slice);
}

} // namespace redoweave::comparing
