#include "app/cli/Subcommand.h"
#include "engine/base/Lists.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Topology.h"
#include "engine/rules/Matching.h"
#include "engine/spi/DatabaseSummary.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Routes.h"
#include "engine/topology/Sites.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string apply;
    std::vector<std::string> tables;

    std::vector<Option> options{option::element("APPLY", apply), {"TABLE", &tables, "Copy only these"}};
};

/// Refuses a table that none of the apply's sources has, or sends under that name. A source that is out of reach might
/// have any.
void requireTables(const Topology& topology, const std::string& apply, const std::vector<std::string>& wanted) {
    std::set<std::string> tables;
    for (const Route& route : routesOf(topology)) {
        if (route.apply != apply) {
            continue;
        }
        const NodeSpec* source = named(topology.nodes, named(topology.captures, route.capture)->node);
        if (const std::string site = storedSite(topology); !site.empty() && site != source->site) {
            return;
        }
        const std::vector<ElementRules> rules = rulesOn(topology, route);
        try {
            const DatabaseSummary summary = probe(topology, *source);
            const auto isVirtual = [](const SchemaObject& other) { return other.type == ObjectType::VirtualTable; };
            const auto names = concatenated(namesOf(summary.tables), namesOf(allWhere(summary.others, isVirtual)));
            for (const std::string& name : names) {
                const TableSummary* table = named(summary.tables, name);
                const std::vector<std::string> renamed =
                    namesAfter(rules, source->name, table != nullptr ? TableName(table->object) : TableName(name));
                tables.insert(name);
                tables.insert(renamed.begin(), renamed.end());
            }
        } catch (const Error&) {
            return;
        }
    }
    for (const std::string& table : wanted) {
        if (std::ranges::none_of(tables, [&](const auto& real) { return sql::sameName(real, table); })) {
            throw Error(notices::noSuchTable(table, joined({tables.begin(), tables.end()})));
        }
    }
}

Exit copy(const Arguments& arguments, const Topology& topology) {
    const std::string apply = instancesOf(topology.groups, arguments.apply).front();
    if (named(topology.clients, apply) == nullptr) {
        requireOneOf(apply, namesOf(topology.applies), notices::noSuchApply);
    }
    const auto engine = attachOrOpenState(topology);
    // The target may hold too much of a table that its source has dropped since.
    std::vector<std::string> tables = arguments.tables;
    for (const auto& [name, status] : tables.empty() ? decltype(Snapshot::applies)() : engine->snapshot().applies) {
        for (const auto& entry : status.origins) {
            std::erase_if(tables, [&](const std::string& table) { return sql::isAmong(table, entry.second.excess); });
        }
    }
    if (!tables.empty()) {
        requireTables(topology, apply, tables);
    }
    engine->ask(command::RequestCopy{arguments.apply, arguments.tables});
    return Exit::Done;
}

const Subcommand subcommand({130, "copy", "Ask for a new copy at a target", "shop.toml report_apply orders"}, copy);

} // namespace
} // namespace redoweave::cli
