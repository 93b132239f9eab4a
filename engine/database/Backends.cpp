// The one place that chooses a database's back end.

#include "engine/database/sqlite/Probe.h"
#include "engine/database/sqlite/source/WalSource.h"
#include "engine/database/sqlite/target/SqliteTarget.h"
#include "engine/support/File.h"

namespace redoweave {
namespace {

TargetFactory sqliteTarget(const std::filesystem::path& file, const ApplySpec& apply) {
    return {[file, apply](const TargetContext& context) {
                return std::make_unique<sqlite::SqliteTarget>(file, apply, context);
            },
            [file, name = apply.name] { return sqlite::peekLedger(file, name); }};
}

} // namespace

SourceFactory sourceOf(const Topology& topology, const CaptureSpec& capture) {
    return [file = topology.databaseOf(*named(topology.nodes, capture.node)),
            switchToWal = capture.switchToWal](const SourceContext& context) {
        return std::make_unique<sqlite::WalSource>(file, switchToWal, context);
    };
}

TargetFactory targetOf(const Topology& topology, const ApplySpec& apply) {
    return sqliteTarget(topology.databaseOf(*named(topology.nodes, apply.node)), apply);
}

TargetFactory mailboxTarget(const std::filesystem::path& file, const ApplySpec& client) {
    TargetFactory factory = sqliteTarget(file, client);
    factory.open = [file, open = factory.open](const TargetContext& context) {
        createPrivateFolder(file.parent_path());
        return open(context);
    };
    return factory;
}

std::vector<std::string> tablesOf(const Topology& topology, const std::string& node) {
    const sqlite::DatabaseSummary summary = sqlite::probe(topology.databaseOf(*named(topology.nodes, node)));
    std::vector<std::string> names;
    for (const sqlite::TableSummary& table : summary.tables) {
        const std::string& name = table.object.owner.empty() ? table.name : table.object.owner;
        if (names.empty() || names.back() != name) {
            names.push_back(name);
        }
    }
    return names;
}

} // namespace redoweave
