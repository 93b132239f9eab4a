#include "engine/model/Lcr.h"

#include "engine/model/LcrCodec.h"

#include <algorithm>

namespace redoweave {

TableShape::TableShape(std::string name, std::vector<std::string> columns, std::vector<std::size_t> key,
                       std::vector<std::vector<std::size_t>> uniques, bool hasRowids, TableTraits traits)
    : m_name(std::move(name)), m_columns(std::move(columns)), m_key(std::move(key)), m_uniques(std::move(uniques)),
      m_hasRowids(hasRowids), m_traits(std::move(traits)) {
    m_traits.comparisons.resize(m_columns.size());
    ByteWriter encoded;
    encode(encoded, *this);
    m_id = hashOf(encoded.view());
}

bool identifies(const std::vector<std::size_t>& key, const Row& row) {
    return !key.empty() && std::none_of(key.begin(), key.end(),
                                        [&](std::size_t column) { return row[column].type == ValueType::Null; });
}

const std::string& tableOf(const Lcr& lcr) {
    if (const auto* row = std::get_if<RowChange>(&lcr)) {
        return row->table->name();
    }
    if (const auto* schema = std::get_if<SchemaChange>(&lcr)) {
        return (schema->after ? schema->after : schema->before)->table;
    }
    return std::get<CounterChange>(lcr).table;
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
    return {table.table, std::move(columns), std::move(key), {}, true, {{}, table.owner, table.originName}};
}

} // namespace redoweave
