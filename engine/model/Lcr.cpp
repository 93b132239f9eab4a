#include "engine/model/Lcr.h"

#include "engine/model/LcrCodec.h"

#include <algorithm>

namespace redoweave {

TableShape::TableShape(std::string name, std::vector<std::string> columns, std::vector<std::size_t> key,
                       std::vector<std::vector<std::size_t>> uniques, bool hasRowids)
    : m_name(std::move(name)), m_columns(std::move(columns)), m_key(std::move(key)), m_uniques(std::move(uniques)),
      m_hasRowids(hasRowids) {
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

} // namespace redoweave
