#include "engine/spi/Target.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave {

bool TargetContext::originsShareRows() const {
    return std::ranges::any_of(followers, [](const auto& entry) { return !entry.second.empty(); });
}

bool isHandlerStatement(std::string_view statement) {
    const std::vector<std::string_view> tokens = sql::tokensOf(statement);
    const auto rollsBack = [](std::string_view first, std::string_view second) {
        return sql::sameName(first, "OR") && sql::sameName(second, "ROLLBACK");
    };
    return !tokens.empty() &&
           sql::isAmong(tokens.front(),
                        {"INSERT", "REPLACE", "UPDATE", "DELETE", "MERGE", "SELECT", "VALUES", "WITH", "CALL"}) &&
           std::ranges::adjacent_find(tokens, rollsBack) == tokens.end();
}

} // namespace redoweave
