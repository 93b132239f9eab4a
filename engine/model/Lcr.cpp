#include "engine/model/Lcr.h"

#include "engine/model/LcrCodec.h"
#include "engine/model/Renaming.h"

#include <algorithm>
#include <array>

namespace redoweave {

TableShape::TableShape(std::string name, std::vector<std::string> columns, std::vector<std::size_t> key,
                       std::vector<std::vector<std::size_t>> uniques, bool hasRowids, TableTraits traits)
    : m_name(std::move(name)), m_columns(std::move(columns)), m_key(std::move(key)), m_uniques(std::move(uniques)),
      m_hasRowids(hasRowids), m_traits(std::move(traits)) {
    m_traits.comparisons.resize(m_columns.size());
    m_traits.forms.resize(m_traits.forms.empty() ? 0 : m_columns.size());
    ByteWriter encoded;
    encode(encoded, *this);
    m_id = hashOf(encoded.view());
}

TableShape TableShape::withAncestry(Ancestry ancestry) const {
    TableTraits traits = m_traits;
    traits.ancestry = std::move(ancestry);
    return {m_name, m_columns, m_key, m_uniques, m_hasRowids, std::move(traits)};
}

bool identifies(const std::vector<std::size_t>& key, const Row& row) {
    return !key.empty() &&
           std::ranges::none_of(key, [&](std::size_t column) { return row[column].type == ValueType::Null; });
}

const char* nameOf(Operation operation) {
    return std::array{"insert", "update", "delete", "truncate"}.at(static_cast<std::size_t>(operation));
}

RuleMark ruleOf(const Lcr& lcr) {
    return std::visit(
        []<typename Change>(const Change& change) -> RuleMark {
            if constexpr (std::is_same_v<Change, CounterChange>) {
                return 0;
            } else {
                return change.rule;
            }
        },
        lcr);
}

Lcr marked(Lcr lcr, RuleMark rule) {
    std::visit(
        [&]<typename Change>(Change& change) {
            if constexpr (!std::is_same_v<Change, CounterChange>) {
                change.rule = rule;
            }
        },
        lcr);
    return lcr;
}

void ChangeSink::addMessage(const Message& /*message*/) {
    ByteReader::fail();
}

void ChangeSink::addAny(const Lcr& lcr) {
    std::visit(
        [this]<typename Change>(const Change& change) {
            if constexpr (std::is_same_v<Change, Message>) {
                addMessage(change);
            } else {
                add(change);
            }
        },
        lcr);
}

const std::string& tableOf(const Lcr& lcr) {
    if (const auto* row = std::get_if<RowChange>(&lcr)) {
        return row->table->name();
    }
    if (const auto* schema = std::get_if<SchemaChange>(&lcr)) {
        return (schema->after ? schema->after : schema->before)->table;
    }
    static const std::string none;
    const auto* counter = std::get_if<CounterChange>(&lcr);
    return counter != nullptr ? counter->table : none;
}

const std::string& originTableOf(const Lcr& lcr) {
    const std::string* name = nullptr;
    if (const auto* row = std::get_if<RowChange>(&lcr)) {
        name = &row->table->traits().originName;
    } else if (const auto* schema = std::get_if<SchemaChange>(&lcr)) {
        name = &(schema->after ? schema->after : schema->before)->originName;
    }
    return name != nullptr && !name->empty() ? *name : tableOf(lcr);
}

TableShape shapeOf(const SchemaObject& table) {
    std::vector<std::string> columns;
    for (const Column& column : table.columns) {
        if (!column.generated) {
            columns.push_back(column.name);
        }
    }
    std::vector<std::size_t> key;
    for (const std::string& name : table.key) {
        if (const auto found = std::find(columns.begin(), columns.end(), name); found != columns.end()) {
            key.push_back(static_cast<std::size_t>(found - columns.begin()));
        }
    }
    TableTraits traits{.owner = table.owner, .originName = table.originName, .schema = table.schema};
    traits.sqliteVersion = table.sqliteVersion;
    traits.ancestry = table.ancestry;
    traits.forms.resize(table.native ? columns.size() : 0);
    return {table.table, std::move(columns), std::move(key), {}, true, std::move(traits)};
}

bool changesKey(const SchemaChange& alteration) {
    std::vector<std::string> key = alteration.before->key;
    followAlteration(alteration, key);
    return (alteration.before->native || alteration.rebuilt) && !key.empty() && key != alteration.after->key;
}

} // namespace redoweave
