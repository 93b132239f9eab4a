// The one place that chooses a database's back end.

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/SetupChecks.h"
#include "engine/backends/postgres/source/SlotSource.h"
#include "engine/backends/postgres/target/PostgresReader.h"
#include "engine/backends/postgres/target/PostgresTarget.h"
#include "engine/backends/sqlite/SqliteProbe.h"
#include "engine/backends/sqlite/source/WalSource.h"
#include "engine/backends/sqlite/target/SqliteReader.h"
#include "engine/backends/sqlite/target/SqliteTarget.h"
#include "engine/platform/File.h"
#include "engine/platform/FileAccess.h"
#include "engine/spi/KnownTables.h"
#include "engine/spi/RowLookUp.h"
#include "engine/topology/Sites.h"

#include <algorithm>
#include <set>

namespace redoweave {
namespace {

/// The captured files from which a way leads to a node. None if one such origin is a server, or at another site.
std::vector<std::filesystem::path> sourceFilesOf(const Topology& topology, const std::string& target) {
    std::vector<std::filesystem::path> files;
    std::set<std::string> reached{target};
    for (std::vector<std::string> open{target}; !open.empty();) {
        const std::string node = std::move(open.back());
        open.pop_back();
        for (const PropagationSpec& wire : topology.propagations) {
            const NodeSpec* to = topology.nodeOfQueue(wire.to);
            const NodeSpec* from = to != nullptr && to->name == node ? topology.nodeOfQueue(wire.from) : nullptr;
            if (from == nullptr || !reached.insert(from->name).second) {
                continue;
            }
            if (from->forward == Forward::Queue) {
                open.push_back(from->name);
            }
            if (std::none_of(topology.captures.begin(), topology.captures.end(),
                             [&](const CaptureSpec& capture) { return capture.node == from->name; })) {
                continue;
            }
            if (!from->sqlite || siteOf(topology, from->name) != siteOf(topology, target)) {
                return {};
            }
            files.push_back(topology.databaseOf(*from));
        }
    }
    return files;
}

TargetFactory sqliteTarget(const std::filesystem::path& file, const ApplySpec& apply,
                           const std::vector<std::filesystem::path>& sources) {
    return {[file, apply, sources](const TargetContext& context) {
                createNoMoreOpenThan(file, sources);
                return std::make_unique<sqlite::SqliteTarget>(file, apply, context);
            },
            [file, name = apply.name] { return sqlite::peekApplyState(file, name); }};
}

} // namespace

SourceFactory sourceOf(const Topology& topology, const CaptureSpec& capture) {
    if (const std::optional<std::string>& address = named(topology.nodes, capture.node)->postgres) {
        return
            [address = *address, selection = postgres::selectionOf(topology, *named(topology.captures, capture.name))](
                const SourceContext& context) {
                return std::make_unique<postgres::SlotSource>(address, selection, context);
            };
    }
    return [file = topology.databaseOf(*named(topology.nodes, capture.node)),
            switchToWal = capture.switchToWal](const SourceContext& context) {
        return std::make_unique<sqlite::WalSource>(file, switchToWal, context);
    };
}

TargetFactory targetOf(const Topology& topology, const ApplySpec& apply) {
    if (const std::optional<std::string>& address = named(topology.nodes, apply.node)->postgres) {
        return {[address = *address, apply](const TargetContext& context) {
                    return std::make_unique<postgres::PostgresTarget>(address, apply, context);
                },
                [address = *address, name = apply.name] { return postgres::peekApplyState(address, name); }};
    }
    const std::filesystem::path file = topology.databaseOf(*named(topology.nodes, apply.node));
    return sqliteTarget(file, apply, sourceFilesOf(topology, apply.node));
}

std::unique_ptr<TargetReader> readerOf(const Topology& topology, const ApplySpec& apply,
                                       const std::function<void()>& checkInterrupt) {
    const NodeSpec& node = *named(topology.nodes, apply.node);
    if (node.postgres) {
        return std::make_unique<postgres::PostgresReader>(*node.postgres, apply, checkInterrupt);
    }
    return std::make_unique<sqlite::SqliteReader>(topology.databaseOf(node), apply);
}

TargetFactory mailboxTarget(const std::filesystem::path& file, const ApplySpec& client) {
    TargetFactory factory = sqliteTarget(file, client, {});
    factory.open = [file, open = factory.open](const TargetContext& context) {
        createPrivateFolder(file.parent_path());
        return open(context);
    };
    return factory;
}

DatabaseSummary probe(const Topology& topology, const NodeSpec& node) {
    DatabaseSummary summary;
    if (node.postgres) {
        postgres::Connection connection(*node.postgres, postgres::shortTimeout(*node.postgres));
        summary = postgres::summaryOf(postgres::readCatalog(connection).tables);
    } else {
        summary = sqlite::probe(topology.databaseOf(node));
    }
    addAncestries(summary, topology, node.name);
    return summary;
}

void lookUpRows(const Topology& topology, const NodeSpec& node, const RowLookUp& lookUp) {
    if (node.postgres) {
        postgres::lookUpRows(*node.postgres, lookUp);
    } else {
        sqlite::lookUpRows(topology.databaseOf(node), lookUp);
    }
}

std::vector<SchemaObject> tablesOf(const Topology& topology, const std::string& node) {
    return probe(topology, *named(topology.nodes, node)).replicatedTables();
}

} // namespace redoweave
