// The one place that chooses a database's back end.

#include "engine/database/sqlite/source/WalSource.h"
#include "engine/database/sqlite/target/SqliteTarget.h"

namespace redoweave {

SourceFactory sourceOf(const Topology& topology, const CaptureSpec& capture) {
    return [file = topology.databaseOf(*named(topology.nodes, capture.node)),
            switchToWal = capture.switchToWal](const SourceContext& context) {
        return std::make_unique<sqlite::WalSource>(file, switchToWal, context);
    };
}

TargetFactory targetOf(const Topology& topology, const ApplySpec& apply) {
    const std::filesystem::path file = topology.databaseOf(*named(topology.nodes, apply.node));
    return {[file, apply] { return std::make_unique<sqlite::SqliteTarget>(file, apply); },
            [file] { return sqlite::peekLedger(file); }};
}

} // namespace redoweave
