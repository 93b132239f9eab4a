#include "engine/backends/sqlite/SqliteProbe.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Checks.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Postgres.h"
#include "engine/base/notices/Storage.h"
#include "engine/base/notices/Topology.h"
#include "engine/features/check/Check.h"
#include "engine/features/check/ServerChecks.h"
#include "engine/features/check/TableFlow.h"
#include "engine/platform/FileAccess.h"
#include "engine/spi/KnownTables.h"
#include "engine/spi/Target.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StoredNames.h"
#include "engine/topology/file/Toml.h"

namespace redoweave {
namespace {

namespace fs = std::filesystem;

/// Where a path leads, even through a link to a file that is yet to be created.
fs::path resolved(fs::path path) {
    constexpr int mostLinks = 40;
    std::error_code failure;
    for (int links = 0; links < mostLinks && fs::is_symlink(path, failure); ++links) {
        path = path.parent_path() / fs::read_symlink(path, failure);
    }
    const fs::path real = fs::weakly_canonical(path, failure);
    return failure ? path : real;
}

void requireAccess(const fs::path& path, Access access) {
    if (!mayAccess(path, access)) {
        throw Error(access == Access::Read ? notices::cannotRead(path) : notices::cannotWrite(path));
    }
}

/// In double quotes, TOML has already turned the \n of "data\new.db" into a control character.
bool looksLikeWindows(const std::string& typed) {
    return std::any_of(typed.begin(), typed.end(),
                       [](char c) { return c == '\\' || static_cast<unsigned char>(c) < ' '; });
}

/// Throws the Error that stands in the way of a database which does not exist.
void requireCreatable(const NodeSpec& node, const fs::path& file, bool isTarget) {
    std::error_code ignored;
    if (looksLikeWindows(*node.sqlite)) {
        throw Error(notices::windowsPath(tomlString(*node.sqlite)));
    }
    if (!isTarget) {
        throw Error(notices::databaseMissing(file));
    }
    if (node.sqlite->ends_with('/')) {
        throw Error(notices::databaseIsFolder(file));
    }
    if (!fs::is_directory(file.parent_path(), ignored)) {
        throw Error(notices::folderMissing(file.parent_path(), file.filename()));
    }
    requireAccess(file.parent_path(), Access::CreateIn);
}

/// Looks at a node's database, and throws the Error that makes it unfit for the node's role.
DatabaseSummary examine(const Topology& topology, const NodeSpec& node, const fs::path& file) {
    const bool isTarget = check::stageOn(topology.applies, node.name) != nullptr;
    const bool isSource = check::stageOn(topology.captures, node.name) != nullptr;
    std::error_code failure;
    const fs::file_status status = fs::status(file, failure);
    if (status.type() == fs::file_type::not_found || node.sqlite->find('\0') != std::string::npos) {
        requireCreatable(node, file, isTarget);
        return {.wal = true};
    }
    if (failure) {
        const bool denied = failure == std::errc::permission_denied;
        throw Error(denied ? notices::cannotRead(file) : notices::fileFailed(file, failure.message()));
    }
    if (!fs::is_regular_file(status)) {
        throw Error(fs::is_directory(status) ? notices::databaseIsFolder(file) : notices::notADatabase(file));
    }
    requireAccess(file, Access::Read);
    DatabaseSummary summary = sqlite::probe(file);
    if (isTarget && !mayAccess(file, Access::Write)) {
        throw Error(notices::targetReadOnly(file));
    }
    // An apply puts an empty file in WAL mode, as it does one that it creates.
    summary.wal = summary.wal || (isTarget && fs::file_size(file, failure) == 0);
    const auto switches = [&](const CaptureSpec& capture) { return capture.node == node.name && capture.switchToWal; };
    if (!summary.wal && std::any_of(topology.captures.begin(), topology.captures.end(), switches)) {
        requireAccess(file, Access::Write);
    }
    // Even a reader of a database in WAL mode creates the files beside it, unless another has.
    if ((isTarget || isSource) && !fs::exists(file.string() + "-shm", failure)) {
        requireAccess(file.parent_path(), Access::CreateIn);
    }
    return summary;
}

Notice findingOf(const Notice& failure, const fs::path& file) {
    // A read-only open cannot roll back a dead writer's journal, and SQLite then calls the file read-only.
    const bool passing = notices::databaseLocked.matches(failure) || notices::databaseReadOnly.matches(failure);
    return passing ? notices::databaseNotChecked(file) : failure;
}

/// Warns where an apply's target has less than the rules now admit. A target knows only stored names, so
/// the topology is in those.
void adviseCopies(const Topology& topology, const StoredNames& names, const ApplySpec& apply,
                  const std::vector<Route>& routes, const check::Summaries& summaries, Problems& found) {
    ApplyState applyState;
    try {
        const NodeSpec* node = named(topology.nodes, apply.node);
        const bool isHere =
            summaries.contains(names.shown(apply.node)) && (node->postgres || !topology.databaseOf(*node).empty());
        applyState = isHere ? targetOf(topology, apply).peek() : ApplyState();
    } catch (const Error&) {
        return; // It is only advice, and a running engine gives it too.
    }
    for (const Progress& progress : applyState.progress) {
        const auto route = std::find_if(routes.begin(), routes.end(), [&](const Route& each) {
            return each.apply == apply.name && each.capture == progress.stream.capture;
        });
        const auto source = summaries.find(names.shown(progress.stream.origin));
        if (route == routes.end() || source == summaries.end() || !progress.instantiated || progress.copy) {
            continue;
        }
        const std::vector<ElementRules> rules = rulesOn(topology, *route);
        const std::vector<std::string> lacking =
            lackingAfter(progress.rules ? parseRules(*progress.rules) : rules, rules, progress.stream.origin,
                         source->second.replicatedTables(), progress.lacking);
        if (!lacking.empty()) {
            found.push_back(
                problemAt(names.shown(apply.name), {}, notices::copyAdvised(source->first, joined(lacking))));
        }
    }
}

void checkContents(const Topology& topology, const check::Summaries& summaries, Problems& found) {
    // A rule that is wrong for any table would be reported again here, or bring a train of false findings.
    Problems ofRules;
    check::checkRules(topology, ofRules);
    check::checkElements(topology, ofRules);
    if (std::any_of(ofRules.begin(), ofRules.end(), [](const Problem& problem) {
            return problem.severity == Severity::Error && !notices::noFileChosen.matches(problem.notice) &&
                   !notices::noServerChosen.matches(problem.notice);
        })) {
        return;
    }
    const check::RouteGraph graph(topology);
    const check::TableFlow flow(graph, summaries, found);
    check::checkTables(graph, flow, found);
    check::checkHandlers(graph, flow, found);
    check::checkArrivals(graph, flow, summaries, found);
    const Topology stored = asStored(topology);
    const StoredNames names(topology);
    const std::vector<Route> routes = routesOf(stored);
    for (const ApplySpec& apply : stored.applies) {
        adviseCopies(stored, names, apply, routes, summaries, found);
    }
}

void checkServers(const Topology& topology, check::Summaries& summaries, Problems& found) {
    std::map<std::string, std::string> seen;
    for (const NodeSpec& node : topology.nodes) {
        std::optional<check::ServerView> server =
            node.postgres ? check::checkServer(topology, node, found) : std::nullopt;
        if (!server) {
            continue;
        }
        if (const auto [twin, isNew] = seen.try_emplace(server->id, node.name); isNew) {
            summaries.emplace(node.name, std::move(server->summary));
        } else {
            found.push_back(problemAt(node.name, "postgres",
                                      notices::sameServerDatabase(twin->second, node.name, server->identity)));
        }
    }
}

} // namespace

ConnectionTest testConnection(const Topology& topology, const NodeSpec& node) {
    ConnectionTest test;
    if (const std::optional<Notice> fault = check::faultOfAddress(node.postgres.value_or(""))) {
        test.problems.push_back(problemAt(node.name, "postgres", *fault));
    } else if (std::optional<check::ServerView> server = check::checkServer(topology, node, test.problems)) {
        test.version = std::to_string(server->version / 10000) + "." + std::to_string(server->version % 10000);
        test.encrypted = server->encrypted;
        test.tables = server->summary.tables.size();
    }
    return test;
}

Problems checkDatabases(const Topology& whole, const std::string& site) {
    return checkDatabases(whole, site, {});
}

Problems checkDatabases(const Topology& whole, const std::string& site, const check::Summaries& elsewhere) {
    // A wrong member's name would be looked for on the disk. checkStructure() reports it.
    Problems ofGroups;
    if (check::checkGroups(whole, ofGroups); hasErrors(ofGroups)) {
        return {};
    }
    Problems found;
    const Topology topology = check::asSeenFrom(expanded(whole), site, found);
    check::Summaries summaries;
    checkServers(topology, summaries, found);
    std::vector<std::pair<std::string, fs::path>> seen;
    for (const NodeSpec& node : topology.nodes) {
        if (topology.databaseOf(node).empty()) {
            continue;
        }
        std::error_code ignored;
        const fs::path file = resolved(fs::absolute(topology.databaseOf(node), ignored));
        const auto twin = std::find_if(seen.begin(), seen.end(), [&](const auto& other) {
            return other.second == file || fs::equivalent(other.second, file, ignored);
        });
        if (twin != seen.end()) {
            found.push_back(
                problemAt(node.name, "sqlite", notices::sameDatabase(twin->first, node.name, twin->second)));
            continue;
        }
        seen.emplace_back(node.name, file);
        try {
            summaries.emplace(node.name, examine(topology, node, file));
        } catch (const Error& error) {
            found.push_back(problemAt(node.name, "sqlite", findingOf(error.notice(), file)));
        }
    }
    for (const CaptureSpec& capture : topology.captures) {
        const auto summary = summaries.find(capture.node);
        if (summary != summaries.end() && !summary->second.wal && !capture.switchToWal) {
            const fs::path file = topology.databaseOf(*named(topology.nodes, capture.node));
            found.push_back(problemAt(capture.name, "switch_to_wal", notices::notWal(file)));
        }
    }
    check::checkDirectories(topology, found);
    for (auto& [node, summary] : summaries) {
        addAncestries(summary, topology, node);
    }
    summaries.insert(elsewhere.begin(), elsewhere.end());
    checkContents(topology, summaries, found);
    return mergedAsWritten(topology.groups, found);
}

} // namespace redoweave
