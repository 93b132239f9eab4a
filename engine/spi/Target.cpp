#include "engine/spi/Target.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave {

const std::string* columnTypeOf(const ApplySpec& apply, const std::string& table, const std::string& column) {
    for (const auto& [name, columns] : apply.columnTypes) {
        for (const auto& [other, type] : columns) {
            if (sql::sameName(name, table) && sql::sameName(other, column)) {
                return &type;
            }
        }
    }
    return nullptr;
}

bool TargetContext::originsShareRows() const {
    return std::any_of(followers.begin(), followers.end(), [](const auto& entry) { return !entry.second.empty(); });
}

bool isHandlerStatement(std::string_view statement) {
    const std::vector<std::string_view> tokens = sql::tokensOf(statement);
    const auto rollsBack = [](std::string_view first, std::string_view second) {
        return sql::sameName(first, "OR") && sql::sameName(second, "ROLLBACK");
    };
    return !tokens.empty() &&
           sql::isAmong(tokens.front(),
                        {"INSERT", "REPLACE", "UPDATE", "DELETE", "MERGE", "SELECT", "VALUES", "WITH", "CALL"}) &&
           std::adjacent_find(tokens.begin(), tokens.end(), rollsBack) == tokens.end();
}

} // namespace redoweave
