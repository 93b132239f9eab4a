#include "engine/runtime/wiring/RunningTopology.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Migrations.h"
#include "engine/platform/File.h"
#include "engine/rules/Matching.h"
#include "engine/rules/Retiring.h"
#include "engine/rules/Withholding.h"
#include "engine/spi/Source.h"
#include "engine/topology/RuledElements.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave {
namespace {

std::filesystem::path placeFor(const std::filesystem::path& topologyFile) {
    return stateFolderOf(topologyFile) / "running.toml";
}

/// Whether a source at this site that can be read now has a table for each of the two rules.
bool oneSourceHasBoth(const Topology& topology, const std::string& site, const Rule& first, const Rule& second) {
    return std::ranges::any_of(topology.captures, [&](const CaptureSpec& capture) {
        try {
            const bool here = site.empty() || named(topology.nodes, capture.node)->site == site;
            std::vector<SchemaObject> tables = here ? tablesOf(topology, capture.node) : std::vector<SchemaObject>();
            std::ranges::for_each(tables, [](SchemaObject& table) { table.ancestry = {}; });
            return std::ranges::any_of(tables, std::bind_front(namesTable, first)) &&
                   std::ranges::any_of(tables, std::bind_front(namesTable, second));
        } catch (const Error&) {
            return false; // In doubt, a table stays hidden.
        }
    });
}

} // namespace

void retireRules(const Topology& last, Topology& next, const std::string& site, EventLog& events) {
    const std::filesystem::path place = stateFolderOf(next.file) / "retired-rules.toml";
    const std::string stored = std::filesystem::exists(place) ? readFile(place) : "";
    std::map<std::string, ElementRules> before;
    forEachRuledElement(
        last, [&](const std::string& name, const RuleSets& sets) { before[name] = rulesOf(last, name, sets); });
    for (const ElementRules& rules : stored.empty() ? std::vector<ElementRules>() : parseRules(stored)) {
        before[rules.element].retired = {rules.include.value_or(std::vector<Rule>()), rules.exclude};
    }
    const auto exist = std::bind_front(oneSourceHasBoth, std::cref(next), site);
    std::vector<ElementRules> retired;
    forEachRuledElement(next, [&](const std::string& name, RuleSets& sets) {
        const ElementRules now = rulesOf(next, name, sets);
        sets.retired = retiredBy(before[name], now, exist);
        for (const auto list : {&RetiredRules::include, &RetiredRules::exclude}) {
            for (const Rule& rule : sets.retired.*list) {
                if (!contains(before[name].retired.*list, rule)) {
                    events.add(name, std::nullopt,
                               notices::ruleRetired(name, *rule.table, admissionOf(now, *rule.table)));
                }
            }
        }
        if (!sets.retired.empty()) {
            retired.push_back({name, sets.retired.include, sets.retired.exclude});
        }
    });
    if (const std::string text = formatRules(retired); text != stored) {
        replaceFile(place, text);
    }
}

void publishRunning(const Topology& topology) {
    const std::filesystem::path place = placeFor(topology.file);
    std::error_code ignored;
    try {
        if (const std::string text = formatTopology(topology);
            !std::filesystem::exists(place, ignored) || readFile(place) != text) {
            replaceFile(place, text);
        }
    } catch (const Error&) {
        std::filesystem::remove(place, ignored);
    }
}

const std::optional<Topology>& RunningTopology::of(const std::filesystem::path& topologyFile) {
    std::error_code missing;
    const std::pair version(topologyFile, std::filesystem::last_write_time(placeFor(topologyFile), missing));
    if (version != m_read) {
        TopologyFile read = readTopology(placeFor(topologyFile));
        read.topology.file = topologyFile;
        m_topology = read.problems.empty() ? std::optional(std::move(read.topology)) : std::nullopt;
        m_read = version;
    }
    return m_topology;
}

} // namespace redoweave
