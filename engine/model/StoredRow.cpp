#include "engine/model/StoredRow.h"

#include "engine/base/SqlText.h"
#include "engine/model/LcrCodec.h"

namespace redoweave {

StoredRow::StoredRow(std::string bytes) : m_bytes(std::make_shared<std::string>(std::move(bytes))) {
    for (ByteReader in(*m_bytes); !in.atEnd();) {
        m_values.push_back(decodeValue(in));
    }
}

std::string StoredRow::bytesOf(const Row& row) {
    ByteWriter out;
    for (const Value& value : row) {
        encode(out, value);
    }
    return std::move(out.bytes());
}

std::string identityOf(const TableShape& table, const Row& row) {
    const bool keyed = identifies(table.key(), row);
    const std::string name = sql::folded(table.name());
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    for (std::size_t i = 0; i < (keyed ? table.key().size() : row.size()); ++i) {
        const std::size_t column = keyed ? table.key()[i] : i;
        ByteWriter part;
        part.text(name);
        part.text(sql::folded(table.columns()[column]));
        encode(part, row[column]);
        first += hashOf(part.view(), 1);
        second += hashOf(part.view(), 2);
    }
    ByteWriter identity;
    identity.fixed(first);
    identity.fixed(second);
    return std::move(identity.bytes());
}

} // namespace redoweave
