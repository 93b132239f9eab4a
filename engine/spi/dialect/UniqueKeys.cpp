#include "engine/spi/dialect/UniqueKeys.h"

#include <algorithm>

namespace redoweave {

std::vector<UniqueKey> uniqueKeysOf(sql::Database& database, const std::string& table) {
    std::vector<UniqueKey> keys;
    auto indexes = database.prepare(
        "SELECT name, origin = 'pk' FROM pragma_index_list(?, 'main') WHERE \"unique\" AND NOT partial ORDER BY name");
    auto columns =
        database.prepare("SELECT c.name, i.coll, c.\"notnull\", c.hidden = 0 FROM pragma_index_xinfo(?, 'main') i "
                         "LEFT JOIN pragma_table_xinfo(?, 'main') c USING (cid) WHERE i.key ORDER BY i.seqno");
    for (indexes.with(table); indexes.step();) {
        UniqueKey key{.primary = indexes.integer(1) != 0};
        bool plain = true;
        for (columns.with(indexes.text(0), table); columns.step();) {
            key.columns.emplace_back(columns.text(0));
            key.collations.emplace_back(columns.text(1));
            key.nullable = key.nullable || columns.integer(2) == 0;
            plain = plain && columns.integer(3) != 0;
        }
        if (plain) {
            keys.push_back(std::move(key));
        }
    }
    // A primary key is the rowid exactly when SQLite made no index for it.
    auto primary = database.prepare("SELECT name FROM pragma_table_xinfo(?, 'main') WHERE pk > 0");
    if (std::ranges::none_of(keys, [](const UniqueKey& key) { return key.primary; }) && primary.with(table).step()) {
        keys.push_back({{std::string(primary.text(0))}, {"BINARY"}, true, true, false});
    }
    std::ranges::stable_sort(keys, {},
                             [](const UniqueKey& one) { return std::pair(!one.primary, one.columns.size()); });
    return keys;
}

std::vector<std::string> identityOf(const std::vector<UniqueKey>& keys) {
    const auto found = std::ranges::find_if(keys, [](const UniqueKey& key) { return key.primary || !key.nullable; });
    return found != keys.end() ? found->columns : std::vector<std::string>();
}

} // namespace redoweave
