#include "engine/database/Target.h"

#include "engine/rules/Matching.h"

#include <algorithm>

namespace redoweave {

std::vector<std::string> tablesLacking(const Progress& progress, const std::vector<ElementRules>& rules,
                                       const std::vector<std::string>& tables) {
    const std::vector<ElementRules> before = progress.rules ? parseRules(*progress.rules) : rules;
    std::vector<std::string> lacking;
    for (const std::string& table : tables) {
        const bool already = std::count(progress.lacking.begin(), progress.lacking.end(), table) > 0;
        if (already ? !namesAfter(rules, progress.stream.origin, table).empty()
                    : admitsMore(before, rules, progress.stream.origin, table)) {
            lacking.push_back(table);
        }
    }
    return lacking;
}

} // namespace redoweave
