#include "engine/apply/RowUpcaster.h"

#include "engine/base/Sqlite.h"
#include "engine/model/Renaming.h"

#include <algorithm>

namespace redoweave {

RowUpcaster::RowUpcaster(const TableShape& old, const std::vector<SchemaChange>& alterations, From from) {
    auto first = alterations.end();
    for (auto each = alterations.begin();
         each != alterations.end() && (from == From::Last || first == alterations.end()); ++each) {
        const std::vector<std::string> columns = shapeOf(*each->before).columns();
        if (sql::sameName(each->before->name, old.name()) && std::ranges::is_permutation(columns, old.columns())) {
            first = each;
        }
    }
    if (first == alterations.end()) {
        return;
    }
    const SchemaObject* table = &*first->before;
    std::vector<std::string> names = old.columns();
    for (auto alteration = first; alteration != alterations.end(); ++alteration) {
        if (sql::sameName(alteration->before->name, table->name)) {
            followAlteration(*alteration, names);
            table = &*alteration->after;
        }
    }

    std::vector<std::string> columns;
    std::vector<std::size_t> key;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i].empty()) {
            continue;
        }
        if (std::ranges::count(old.key(), i) > 0) {
            key.push_back(columns.size());
        }
        columns.push_back(names[i]);
        m_sources.push_back(i);
    }
    if (key.size() < old.key().size()) {
        m_sources.clear();
    }
    TableTraits traits{.originName = table->originName, .schema = table->schema};
    if (old.isNative()) {
        traits.forms = mapEach(m_sources, [&](std::size_t source) { return old.traits().forms[source]; });
    }
    m_shape = {table->name, std::move(columns), std::move(key), {}, true, std::move(traits)};
}

std::optional<RowChange> RowUpcaster::upcast(const RowChange& change) const {
    RowChange result{change.operation, &m_shape, change.rowid};
    bool changes = change.operation != Operation::Update;
    for (const std::size_t source : m_sources) {
        if (!change.before.empty()) {
            result.before.push_back(change.before[source]);
        }
        if (!change.after.empty()) {
            result.after.push_back(change.after[source]);
        }
        changes = changes || (change.after[source].known() && change.after[source] != change.before[source]);
    }
    return changes ? std::optional(std::move(result)) : std::nullopt;
}

} // namespace redoweave
