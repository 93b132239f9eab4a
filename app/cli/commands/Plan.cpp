#include "engine/features/preview/Plan.h"

#include "app/cli/Loading.h"
#include "app/cli/Subcommand.h"
#include "app/cli/output/Changes.h"
#include "app/cli/output/Json.h"
#include "app/cli/output/Output.h"
#include "engine/base/notices/Replication.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StoredNames.h"

#include <fmt/core.h>

#include <sstream>

namespace redoweave::cli {
namespace {

constexpr std::size_t rowsShown = 3;

struct Arguments : FileArgument {
    std::string apply;
    bool json = false;
    std::vector<Option> options{option::element("APPLY", apply), option::json(json), option::extensions()};
};

void show(const PlannedTable& table) {
    say(fmt::format("{} of {} → {}{}: {} of {} rows", table.source, table.origin, table.target,
                    table.exists ? ", which exists" : "", table.rows, table.sourceRows));
    std::vector<std::vector<std::string>> rows{{"  SOURCE", "TYPE", "STEP", "TARGET", "TYPE"}};
    for (const PlannedColumn& column : table.columns) {
        rows.push_back({"  " + column.source, column.sourceType, column.step,
                        column.target.empty() ? "(left out)" : column.target,
                        column.targetType.empty() && !column.target.empty() ? "(missing there)" : column.targetType});
    }
    sayTable(rows, 5);
    for (std::size_t i = 0; i < std::min(table.sample.size(), rowsShown); ++i) {
        say("  Row: " + assignmentsOf(table.sample[i]));
    }
    std::istringstream ddl(table.ddl);
    for (std::string line; std::getline(ddl, line);) {
        say("  " + line.substr(0, line.find_last_not_of('\r') + 1));
    }
    for (const std::string& part : table.leftOut) {
        say("  Left out: " + part);
    }
    say("");
}

/// Empty unless the file's rules for the apply differ from those that run, or ran last.
std::vector<Rehearsal> rehearsalsOf(const Topology& topology, const std::string& apply) {
    const std::optional<Topology> running = RunningTopology().of(topology.file);
    std::vector<Rehearsal> rehearsals;
    for (const EditedRoute& route : running ? editedRoutes(*running, topology) : std::vector<EditedRoute>()) {
        if (StoredNames(*running).stored(route.apply) == StoredNames(topology).stored(apply)) {
            rehearsals.push_back(rehearse(*attachOrOpenState(*running), expanded(*running), route, nullptr));
        }
    }
    return rehearsals;
}

void show(const Rehearsal& rehearsal) {
    say("");
    say("Against the rules that run, from " + rehearsal.origin + ":");
    for (const RehearsedTable& table : rehearsal.tables) {
        say(fmt::format("  {}: {} Rows at the target: {}{} added, {} removed, {} rewritten.", table.table,
                        joined(mapEach(table.differences, [](const Notice& each) { return causeOf(each); }), " "),
                        rehearsal.counted ? "" : "at least ", table.added, table.removed, table.rewritten));
    }
    if (const std::optional<ReplayCounts>& counts = rehearsal.replayed) {
        say(fmt::format(
            "  Of the last hour's {} changes, {} more would pass, {} fewer, {} with other values, and {} would fail.",
            counts->changes, counts->more, counts->fewer, counts->altered, counts->failing));
    }
    for (const Notice& remark : rehearsal.remarks) {
        say("  " + worded(remark));
    }
}

Exit plan(const Arguments& arguments, const Topology& topology) {
    requireOneOf(arguments.apply, namesOf(topology.applies), notices::noSuchApply);
    const Plan made = planOf(topology, {arguments.apply});
    for (const Notice& remark : made.remarks) {
        complain("warning: " + worded(remark));
    }
    const std::vector<Rehearsal> rehearsals = rehearsalsOf(topology, arguments.apply);
    if (arguments.json) {
        say(jsonOf(made, rehearsals));
        return Exit::Done;
    }
    std::vector<std::string> leftOut;
    for (const PlannedTable& table : made.tables) {
        table.target.empty() ? appendOnce(leftOut, table.source) : show(table);
    }
    say(fmt::format(
            "Tables that arrive: {}.",
            std::ranges::count_if(made.tables, [](const PlannedTable& table) { return !table.target.empty(); })) +
        (leftOut.empty() ? "" : " Left out: " + joined(leftOut) + "."));
    for (const Rehearsal& rehearsal : rehearsals) {
        show(rehearsal);
    }
    return Exit::Done;
}

const Subcommand
    subcommand({15, "plan", "Show what would reach a target, and change nothing", "shop.toml report_apply"}, plan);

} // namespace
} // namespace redoweave::cli
