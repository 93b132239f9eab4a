#include "engine/runtime/wiring/StateCleanup.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Edits.h"
#include "engine/runtime/wiring/Wiring.h"
#include "engine/spi/Transport.h"
#include "engine/topology/StateFolder.h"

#include <algorithm>

namespace redoweave {
namespace {

namespace fs = std::filesystem;

/// The main file that a side file belongs to: strips a client's ".lock", and SQLite's "-wal" and the like.
fs::path mainFileOf(const fs::path& file) {
    fs::path mainFile = file.extension() == ".lock" ? file.parent_path() / file.stem() : file;
    const std::string extension = mainFile.extension();
    return mainFile.replace_extension(extension.substr(0, extension.find('-')));
}

bool mayGo(const fs::path& file, Sweep sweep) {
    const fs::path kind = file.extension();
    if (kind == ".source" && sweep == Sweep::All) {
        return std::ranges::none_of(entriesOf(file),
                                    [](const fs::path& entry) { return entry.extension() == ".slot"; });
    }
    return kind == ".transit" || kind == ".verification" || kind == ".move" ||
           (sweep == Sweep::All && (kind == ".origin" || kind == ".mailbox" || kind == ".chronicle"));
}

/// The state files that a topology uses on any site, since a state folder may once have run several sites.
std::set<fs::path> filesOf(const Topology& topology) {
    const Wiring wiring(topology);
    std::set<fs::path> files;
    for (const NodeSpec& node : topology.nodes) {
        files.insert(nodeFolderOf(topology.file, node.name));
    }
    for (const auto& [place, lane] : wiring.lanes) {
        files.insert(lane.file);
    }
    for (const auto& [name, capture] : wiring.captures) {
        files.insert(capture.plan.folder);
    }
    for (const auto& [name, apply] : wiring.applies) {
        files.insert(apply.database);
        files.insert(applyHistoryFileOf(topology.file, apply.plan.spec.node, name));
        files.insert(moveRecordOf(topology.file, apply.plan.spec.node, name));
        files.insert(verificationFileOf(topology.file, apply.plan.spec.node, name));
    }
    return files;
}

/// A site's links to and from other sites, by the topology's name on the bus and the link's own names.
using SiteLinks = std::map<std::pair<std::string, std::vector<std::string>>, SiteLinkPlan>;

SiteLinks linksOf(const Topology& topology, const std::string& site) {
    const Wiring wiring(topology, site);
    SiteLinks links;
    const auto add = [&](const SiteLinkPlan& link) { links[{link.bus.name, link.names()}] = link; };
    for (const auto& [name, link] : wiring.departures) {
        add(link);
    }
    for (const auto& [name, link] : wiring.arrivals) {
        add(link.plan);
    }
    return links;
}

} // namespace

void sweepState(const Topology& topology, Sweep sweep, EventLog& events) {
    const std::set<fs::path> used = filesOf(topology);
    for (const fs::path& folder : entriesOf(stateFolderOf(topology.file))) {
        try {
            const std::vector<fs::path> files = entriesOf(folder);
            for (const fs::path& file : files) {
                if (const fs::path mainFile = mainFileOf(file); !used.contains(mainFile) && mayGo(mainFile, sweep)) {
                    fs::remove_all(file);
                }
            }
            // A folder that was empty before may be no node's.
            if (!files.empty() && !used.contains(folder) && fs::is_empty(folder)) {
                fs::remove(folder);
            }
        } catch (const std::exception& exception) {
            events.add({}, std::nullopt, noticeOf(exception));
        }
    }
}

void deleteBusStreams(const Topology& before, const Topology& after, const std::string& site, EventLog& events) {
    const SiteLinks kept = linksOf(after, site);
    std::map<std::string, Notice> failures; // By url, so that a bus which is away is waited for once.
    for (const auto& [identity, link] : linksOf(before, site)) {
        if (kept.contains(identity)) {
            continue;
        }
        try {
            if (!failures.contains(link.bus.url)) {
                transportOf(link.bus).removeLink(link, site);
                continue;
            }
        } catch (const Error& error) {
            failures[link.bus.url] = error.notice();
        }
        events.add({}, std::nullopt, notices::busStreamLeft(link.propagation, causeOf(failures.at(link.bus.url))));
    }
}

} // namespace redoweave
