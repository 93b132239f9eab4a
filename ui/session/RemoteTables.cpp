#include "ui/session/RemoteTables.h"

#include "engine/base/Error.h"
#include "engine/runtime/Session.h"
#include "engine/runtime/commands/TableLists.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/topology/Groups.h"

#include <set>

#include <utility>

namespace redoweave::ui {
namespace {

bool sameDatabase(const NodeSpec& one, const NodeSpec* other) {
    return other != nullptr && one.site == other->site && one.address == other->address;
}

} // namespace

std::map<std::string, DatabaseSummary> RemoteTables::of(const Topology& draft, const std::string& site) {
    if (std::exchange(m_file, draft.file) != draft.file || site.empty()) {
        m_cached.clear();
    }
    std::erase_if(m_cached, [&](const auto& told) {
        return told.second.first.site == site || !sameDatabase(told.second.first, named(draft.nodes, told.first));
    });
    try {
        const std::unique_ptr<Client> engine = site.empty() ? nullptr : attachToEngine(draft.file);
        const Snapshot snapshot = engine ? engine->snapshot() : Snapshot();
        const Topology running = engine ? expanded(RunningTopology().of(draft.file).value_or(Topology())) : Topology();
        std::set<std::string> answered;
        for (const NodeSpec& node : running.nodes) {
            const auto home = snapshot.sites.find(node.site);
            const std::string written = writtenName(running.groups, node.name);
            if (!node.hasDatabase() || node.site == site || home == snapshot.sites.end() || !home->second.reachable ||
                answered.contains(written) || !sameDatabase(node, named(draft.nodes, node.name))) {
                continue;
            }
            try {
                DatabaseSummary summary = decodeTableList(engine->ask(command::ListTables{node.name}));
                std::erase_if(m_cached,
                              [&](const auto& old) { return writtenName(draft.groups, old.first) == written; });
                m_cached[node.name] = {node, std::move(summary)};
            } catch (const Error&) {
                // The states of that site's elements show why it cannot read its database.
            }
            answered.insert(written);
        }
    } catch (const Error&) {
        // The engine is starting or stopping. Checker runs another round once it is up.
    }
    std::map<std::string, DatabaseSummary> summaries;
    for (const auto& [node, told] : m_cached) {
        summaries.emplace(node, told.second);
    }
    return summaries;
}

} // namespace redoweave::ui
