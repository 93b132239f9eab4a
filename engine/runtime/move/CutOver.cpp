#include "engine/runtime/move/CutOver.h"

#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Moves.h"
#include "engine/features/compare/CompareRunner.h"
#include "engine/features/compare/ComparedTable.h"
#include "engine/runtime/move/CatchUp.h"
#include "engine/runtime/move/MoveRecord.h"
#include "engine/runtime/move/Origins.h"
#include "engine/runtime/move/Reversal.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/Target.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"

#include <fmt/format.h>

#include <thread>

namespace redoweave {
namespace {

/// How long the origins must have had no change for the application to count as stopped.
constexpr auto quietTime = 1s;
constexpr std::size_t examplesShown = 3;

bool stands(const Notice& finding) {
    return finding.nature() != Nature::Remark;
}

std::string keyText(const RowDifference& difference) {
    const std::vector<std::string> values = mapEach(keyOf(difference), [](const LoggedValue& value) {
        return value.column + " = " + (value.form == LoggedValue::Form::Null ? "NULL" : value.text);
    });
    return "(" + joined(values) + ")";
}

class CutOver {
public:
    CutOver(Client& engine, const Topology& written, const CutOverRequest& request, const CutOverObserver& observer)
        : m_engine(engine), m_written(written), m_topology(expanded(written)), m_request(request), m_observer(observer),
          m_apply(*named(m_topology.applies, request.apply)), m_node(*named(m_topology.nodes, m_apply.node)),
          m_record(MoveRecord::of(m_topology, m_apply)) {}

    CutOverReport run() {
        const std::optional<Topology> reversed =
            m_request.reverse ? std::optional(reversalOf(m_written, m_apply.name)) : std::nullopt;
        if (!catchUpFirst()) {
            return std::move(m_report);
        }
        const Snapshot start = m_engine.snapshot();
        const Steady::time_point quietUntil = Steady::now() + quietTime;

        enter(CutOverStep::CompletingSchema);
        const Origins origins(m_topology, m_apply);
        appendAllOnce(m_report.findings, origins.findings);
        const std::unique_ptr<CutOverTarget> target =
            inspectorOf(m_node).cutOverTarget(m_topology.locationOf(m_node), m_apply, [this] { enter(m_step); });
        const std::vector<std::string> unlogged = unloggedVersions(*target, origins);
        for (const CutOverOrigin& origin : origins.reachable) {
            target->completeSchema(origin, MoveStage::Following, m_report.findings);
        }
        const std::vector<SchemaObject> unverified = compare(*target, origins);
        enter(CutOverStep::Analysing);
        target->analyse(unverified);
        enter(CutOverStep::Validating);
        target->checkForeignKeys(m_report.findings);
        std::optional<Reversal> reversal;
        if (reversed) {
            reversal.emplace(m_written, m_apply.name, *reversed, m_report.findings);
        }

        enter(CutOverStep::Finishing);
        std::this_thread::sleep_until(m_request.prepare ? Steady::now() : quietUntil);
        for (const CutOverOrigin& origin : origins.reachable) {
            target->carryUnloggedData(origin, m_report.findings);
        }
        noteWriters(origins, start);
        const std::vector<std::string> unloggedNow = unloggedVersions(*target, origins);
        for (std::size_t i = 0; i < unlogged.size(); ++i) {
            if (unloggedNow[i] != unlogged[i]) {
                appendOnce(m_report.findings, notices::stillWritten(origins.nodes[i]->name));
            }
        }
        m_report.sequences = target->advanceSequences(origins.reachable, origins.counters(), m_report.findings);
        for (const CutOverOrigin& origin : origins.reachable) {
            if (!m_request.prepare && goesOn()) {
                target->completeSchema(origin, MoveStage::Final, m_report.findings);
            }
        }
        m_report.done = goesOn();
        m_record.prepared = m_report.done || (m_record.prepared && !m_request.prepare);
        m_record.cutOver = m_report.done && !m_request.prepare;
        m_record.store(m_topology, m_apply);
        if (m_record.cutOver) {
            target->endWatch();
        }
        if (m_record.cutOver && reversal) {
            enter(CutOverStep::Reversing);
            m_report.wayBack =
                reversal->carryOut(m_engine, [this](const auto& awaited) { m_observer(m_step, awaited); });
        }
        return std::move(m_report);
    }

private:
    void enter(CutOverStep step) { m_observer(m_step = step, {}); }

    [[nodiscard]] bool goesOn() const { return m_request.accept || std::ranges::none_of(m_report.findings, stands); }

    /// Returns whether all has arrived.
    bool awaitChanges() {
        const Steady::time_point began = Steady::now();
        const std::optional<Notice> obstacle =
            catchUp(m_engine, m_topology, m_apply.name, [&](const std::vector<std::string>& awaited) {
                if (m_request.timeout &&
                    std::chrono::duration<double>(Steady::now() - began).count() >= *m_request.timeout) {
                    throw Error(notices::notCaughtUp(fmt::format("{}", *m_request.timeout), joined(awaited)));
                }
                m_observer(m_step, awaited);
            });
        if (obstacle) {
            appendOnce(m_report.findings, *obstacle);
        }
        appendAllOnce(m_report.findings, faultsOfApply(m_engine.snapshot(), m_apply.name));
        return !obstacle;
    }

    /// Returns whether there is anything to go on with. Nobody can accept a target that has yet to be copied to.
    bool catchUpFirst() {
        enter(CutOverStep::CatchingUp);
        if (awaitChanges()) {
            return true;
        }
        const ApplyState state = targetOf(m_topology, m_apply).peek();
        const auto isCopied = [](const Progress& progress) {
            return progress.instantiated && !progress.stream.messages;
        };
        if (std::ranges::none_of(state.progress, isCopied)) {
            m_report.findings.push_back(notices::notCopied(m_apply.name));
            return false;
        }
        return m_request.accept;
    }

    /// Compares the tables that need it, and returns those.
    std::vector<SchemaObject> compare(CutOverTarget& target, const Origins& origins) {
        enter(CutOverStep::Comparing);
        const std::vector<SchemaObject> all = origins.deliveredTables();
        const std::vector<SchemaObject> tables = target.watchUnverified(all, revisionOf(m_written));
        const auto nameOf = [this](const SchemaObject& table) {
            return comparing::nameAt(m_node, table.schema, table.name);
        };
        const bool whole = tables.size() == all.size() || origins.reachable.size() < origins.captures.size();
        std::map<std::pair<std::string, RowDifference::Kind>, std::pair<std::uint64_t, std::vector<std::string>>>
            differences;
        std::vector<Notice> notices;
        if (whole || !tables.empty()) {
            runComparison(
                m_engine,
                {.apply = m_apply.name, .tables = whole ? std::vector<std::string>() : mapEach(tables, nameOf)},
                [&](const ComparisonReport& report) {
                    enter(m_step);
                    appendAll(notices, report.notices);
                    m_report.comparedRows = report.rows;
                    m_report.comparedTables = report.tables;
                    for (const RowDifference& difference : report.differences) {
                        if (auto& [count, examples] = differences[{difference.table, difference.kind}];
                            ++count <= examplesShown) {
                            examples.push_back(keyText(difference));
                        }
                    }
                    return true;
                });
        }
        std::set<std::string> failed;
        for (const auto& [what, found] : differences) {
            const std::array kinds{&notices::rowsMissing, &notices::rowsExtra, &notices::rowsDifferent};
            m_report.findings.push_back(
                (*kinds.at(static_cast<std::size_t>(what.second)))(what.first, found.first, joined(found.second)));
            failed.insert(what.first);
        }
        for (const Notice& notice : notices) {
            const std::string table = notice.arguments.empty() ? "" : notice.arguments.front();
            const bool passing = notices::comparedCopying.matches(notice) || notices::comparedUnsettled.matches(notice);
            m_report.findings.push_back(passing ? notices::tableNotCompared(table) : notice);
            if (stands(m_report.findings.back())) {
                failed.insert(table);
            }
        }
        target.noteVerified(
            allWhere(tables, [&](const SchemaObject& table) { return !failed.contains(nameOf(table)); }));
        m_record.verified = failed.empty();
        return tables;
    }

    /// Empty for a preparation, during which the origins may change.
    std::vector<std::string> unloggedVersions(CutOverTarget& target, const Origins& origins) const {
        const auto versionAt = [&](const CutOverOrigin& origin) { return target.versionOfUnloggedData(origin); };
        return m_request.prepare ? std::vector<std::string>() : mapEach(origins.reachable, versionAt);
    }

    /// Looks for open transactions first, since one that ends meanwhile then shows as a change.
    void noteWriters(const Origins& origins, const Snapshot& start) {
        for (std::size_t i = 0; i < origins.nodes.size() && !m_request.prepare; ++i) {
            for (const std::string& session :
                 inspectorOf(*origins.nodes[i]).openWriters(origins.reachable[i].location)) {
                m_report.findings.push_back(notices::transactionOpen(origins.nodes[i]->name, session));
            }
        }
        awaitChanges();
        const Snapshot now = m_engine.snapshot();
        for (const std::string& capture : origins.captures) {
            if (entryOrDefault(now.captures, capture).messages != entryOrDefault(start.captures, capture).messages) {
                const std::string& node = named(m_topology.captures, capture)->node;
                appendOnce(m_report.findings, (m_request.prepare ? notices::sourceInUse : notices::stillWritten)(node));
            }
        }
    }

    Client& m_engine;
    const Topology& m_written;
    Topology m_topology;
    const CutOverRequest& m_request;
    const CutOverObserver& m_observer;
    const ApplySpec& m_apply;
    const NodeSpec& m_node;
    MoveRecord m_record;
    CutOverStep m_step = CutOverStep::CatchingUp;
    CutOverReport m_report;
};

} // namespace

CutOverReport cutOver(Client& engine, const Topology& written, const CutOverRequest& request,
                      const CutOverObserver& observer) {
    return CutOver(engine, written, request, observer).run();
}

void loadSchema(const Topology& written, const std::string& apply, const std::function<void()>& checkInterrupt) {
    const Topology topology = expanded(written);
    const ApplySpec& spec = *named(topology.applies, apply);
    const NodeSpec& node = *named(topology.nodes, spec.node);
    const Origins origins(topology, spec);
    const std::unique_ptr<CutOverTarget> target =
        inspectorOf(node).cutOverTarget(topology.locationOf(node), spec, checkInterrupt);
    for (const CutOverOrigin& origin : origins.reachable) {
        Findings leftToCutOver;
        target->completeSchema(origin, MoveStage::Empty, leftToCutOver);
    }
}

} // namespace redoweave
