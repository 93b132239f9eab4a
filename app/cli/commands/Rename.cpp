#include "app/cli/Subcommand.h"
#include "engine/base/notices/Edits.h"
#include "engine/base/notices/Topology.h"
#include "engine/features/check/Check.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StoredNames.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string oldName;
    std::string newName;

    std::vector<Option> options{option::element("OLD", oldName),
                                {.name = "NEW", .value = &newName, .purpose = "Its new name", .required = true}};
};

Topology renamed(Topology topology, const std::string& from, const std::string& to) {
    if (const std::string written = writtenName(groupsOf(topology), from); written != from) {
        throw Error(notices::memberKeepsName(from, written));
    }
    requireOneOf(from, elementsOf(topology), notices::noSuchElement);
    if (to.empty() || topology.hasName(to)) {
        throw Error(to.empty() ? notices::emptyName() : notices::duplicateName(to));
    }
    const Topology ran = asStored(topology);
    renameKeepingState(topology, from, to);
    Problems problems = parseTopology(formatTopology(topology), topology.file).problems;
    requireStartable(hasErrors(problems) ? problems : checkStructure(topology));
    if (named(topology.nodes, to) != nullptr && asStored(topology) != ran) {
        throw Error(notices::renameChangesRules(from, to));
    }
    return topology;
}

/// Replacing the file is the only step that lasts, so a kill leaves the element with one name or the other.
Exit rename(const Arguments& arguments, const Topology& before) {
    const Topology topology = renamed(readTopology(before.file).topology, arguments.oldName, arguments.newName);
    saveTopology(topology);
    say(fmt::format("Renamed {} to {}.", arguments.oldName, arguments.newName));

    const NodeSpec* node = named(topology.nodes, arguments.newName);
    const auto marksRows = [](const ApplySpec& apply) { return !apply.originColumn.empty(); };
    if (node != nullptr && !node->storedAs.empty() && std::ranges::any_of(topology.applies, marksRows)) {
        say(fmt::format("In an origin_column, its rows keep the name \"{}\".",
                        node->members.empty() ? node->storedAs : memberName(node->storedAs, "MEMBER")));
    }
    if (!storedSite(topology).empty()) {
        say("Other sites go on under the old name until they get this file, as by deploy.");
    }
    try {
        if (const std::unique_ptr<Client> engine = attachToEngine(topology.file)) {
            engine->ask(command::Reload());
        }
    } catch (const Error& error) {
        complain("error: The running engine has not taken up the file: " + worded(error.notice()));
        return Exit::Problem;
    }
    return Exit::Done;
}

const Subcommand subcommand({160, "rename", "Give an element a new name, and keep its progress", "shop.toml hub depot"},
                            rename);

} // namespace
} // namespace redoweave::cli
