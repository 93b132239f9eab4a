#include "app/cli/Loading.h"

#include "app/cli/output/GroupView.h"
#include "app/cli/output/Output.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Extensions.h"
#include "engine/features/check/Check.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/TopologyKeys.h"

#include <fmt/core.h>

namespace redoweave::cli {
namespace {

std::optional<Topology> reported(const std::string& file, const Topology& topology, const Problems& problems) {
    for (const Problem& problem : problems) {
        complain(fmt::format("{}: {}: {}{}", problem.line > 0 ? fmt::format("{}:{}", file, problem.line) : file,
                             problem.severity == Severity::Error ? "error" : "warning", worded(problem.notice),
                             problem.members.empty() ? "" : " Members concerned: " + someOf(problem.members) + "."));
    }
    return hasErrors(problems) ? std::nullopt : std::optional(topology);
}

} // namespace

std::optional<Topology> loadChecked(const std::string& file, const std::string& site) {
    const TopologyFile read = readTopology(file);
    return reported(file, expanded(read.topology), checkFile(read, site));
}

std::optional<Topology> loadRunnable(const std::string& file, const std::string& site, bool runsElsewhere) {
    const TopologyFile read = readTopology(file);
    Problems problems = checkFile(read, site);
    std::erase_if(problems, [&](const Problem& problem) {
        return runsElsewhere && notices::functionUnknown.matches(problem.notice);
    });
    for (Problem& problem : problems) {
        problem.severity = preventsStart(problem) ? Severity::Error : Severity::Warning;
    }
    return reported(file, read.topology, problems);
}

std::optional<Topology> loadStructure(const std::string& file) {
    const TopologyFile read = readTopology(file);
    Problems problems = hasErrors(read.problems) ? read.problems : checkStructure(read.topology);
    std::erase_if(problems, [](const Problem& problem) {
        return problem.severity != Severity::Error || notices::functionUnknown.matches(problem.notice);
    });
    read.locate(problems);
    return reported(file, expanded(read.topology), problems);
}

std::vector<std::string> elementsOf(Topology topology) {
    std::vector<std::string> names;
    keys::eachSection(topology, [&](const char* /*kind*/, const auto& list) { appendAll(names, namesOf(list)); });
    return names;
}

std::vector<std::string> switchesOf(const Topology& topology) {
    std::vector<std::string> names;
    for (const auto& more : {namesOf(topology.captures), namesOf(topology.propagations), namesOf(topology.schedules),
                             namesOf(topology.applies), namesOf(topology.clients)}) {
        appendAll(names, more);
    }
    return names;
}

void requireOneOf(const std::string& name, const std::vector<std::string>& known, const NoticeKind& complaint) {
    if (std::ranges::find(known, name) == known.end()) {
        refuseGroup(name, known);
        throw Error(complaint(name, known.empty() ? "-" : joined(known)));
    }
}

} // namespace redoweave::cli
