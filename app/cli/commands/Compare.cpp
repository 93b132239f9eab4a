#include "app/cli/Subcommand.h"
#include "app/cli/output/Changes.h"
#include "app/cli/output/Json.h"
#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Replication.h"
#include "engine/features/compare/CompareRunner.h"
#include "engine/platform/Signals.h"
#include "engine/platform/StandardStreams.h"
#include "engine/topology/StateFolder.h"

#include <array>

namespace redoweave::cli {
namespace {

using Phase = ComparisonReport::Phase;

struct Arguments : FileArgument {
    std::string apply;
    std::vector<std::string> tables;
    bool repair = false;
    std::string only;
    bool json = false;

    std::vector<Option> options{option::element("APPLY", apply),
                                {"TABLE", &tables, "Compare only these, as the target names them"},
                                {"--repair", &repair, "Also mend them"},
                                {.name = "--only",
                                 .value = &only,
                                 .purpose = "Mend only the one with this id, from --json",
                                 .placeholder = "ID",
                                 .needs = "--repair"},
                                option::json(json),
                                option::extensions()};
};

std::string counted(std::uint64_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void saySummary(const ComparisonReport& report, bool repair) {
    const std::string scope = counted(report.rows, "row") + " of " + counted(report.tables, "table");
    if (allLeftOut(report)) {
        say("No table could be compared.");
    } else if (report.total == 0) {
        say("No differences in " + scope + ".");
    } else {
        say(counted(report.total, "difference") + " in " + scope +
            (repair ? fmt::format("; {} repaired.", report.repaired) : ". To mend them, add --repair."));
    }
}

Exit compare(const Arguments& arguments, const Topology& topology) {
    requireOneOf(arguments.apply, namesOf(topology.applies), notices::noSuchApply);
    if (!std::filesystem::exists(stateFolderOf(topology.file))) {
        throw Error(notices::nothingToCompare(arguments.apply));
    }
    interruptOnSignal(); // So that an apply which stands still for a repair is let go at once.
    std::optional<ComparisonReport> result;
    runComparison(*attachOrOpenState(topology),
                  {.apply = arguments.apply,
                   .repair = arguments.repair && arguments.only.empty(),
                   .tables = arguments.tables,
                   .repairOnly = arguments.only},
                  [&](const ComparisonReport& report) {
                      if (report.phase == Phase::Done && !result) {
                          result = report;
                      } else if (report.phase != Phase::Done && outputIsTerminal()) {
                          constexpr std::array words{"Hashing", "Narrowing down", "Repairing"};
                          showProgressLine(fmt::format("{}: {:.0f}%", words.at(static_cast<std::size_t>(report.phase)),
                                                       100 * report.fraction));
                      }
                      for (const RowDifference& difference : report.differences) {
                          if (arguments.json) {
                              say(jsonOf(difference));
                          } else {
                              sayDifference(difference);
                              say("");
                          }
                      }
                      return !stopRequested();
                  });
    if (stopRequested()) {
        complain("error: The comparison was interrupted.");
        return Exit::Problem;
    }
    for (const Notice& notice : result->notices) {
        complain((notice.nature() == Nature::Remark ? "warning: " : "error: ") +
                 (isTargetsRefusal(notice) ? causeOf(notice) : worded(notice)));
    }
    if (result->unsettled > 0) {
        complain("warning: Left out, with changes on their way: " + counted(result->unsettled, "row") + ".");
    }
    if (!arguments.json) {
        saySummary(*result, arguments.repair);
    }
    return needsAttention(*result) || allLeftOut(*result) ? Exit::Problem : Exit::Done;
}

const Subcommand subcommand({110, "compare", "List the target's rows that differ from what the rules deliver",
                             "shop.toml report_apply --repair"},
                            compare);

} // namespace
} // namespace redoweave::cli
