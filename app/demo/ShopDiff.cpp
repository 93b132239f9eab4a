#include "app/demo/ShopDiff.h"

#include "engine/base/Sqlite.h"

namespace redoweave::shop {
namespace {

bool sameRows(sql::Statement left, sql::Statement right, std::uint64_t& equalRows) {
    for (; left.step(); ++equalRows) {
        if (!right.step() || left.columnCount() != right.columnCount()) {
            return false;
        }
        for (int column = 0; column < left.columnCount(); ++column) {
            if (left.value(column) != right.value(column)) {
                return false;
            }
        }
    }
    return !right.step();
}

} // namespace

ShopDiff compare(const std::filesystem::path& source, const std::filesystem::path& target) {
    sql::Database left(source, sql::Open::Peek);
    sql::Database right(target, sql::Open::Peek);
    ShopDiff result;
    for (const std::string table : {"customers", "products", "orders", "order_lines"}) {
        const std::string query = "SELECT * FROM " + table + " ORDER BY 1, 2"; // These columns hold each table's key.
        if (!sameRows(left.prepare(query), right.prepare(query), result.rows)) {
            result.differingTables.push_back(table);
        }
    }
    return result;
}

} // namespace redoweave::shop
