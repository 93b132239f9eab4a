#include "engine/model/ChangeValues.h"

#include <algorithm>

#include <algorithm>

namespace redoweave {

const LoggedValue* valueIn(const std::vector<LoggedValue>& row, const std::string& column) {
    const auto found =
        std::find_if(row.begin(), row.end(), [&](const LoggedValue& each) { return each.column == column; });
    return found != row.end() ? &*found : nullptr;
}

std::vector<LoggedValue> keyOf(const ChangeDetail& change) {
    std::vector<LoggedValue> key;
    for (const std::string& column : change.key) {
        if (const LoggedValue* value = valueIn(change.old.empty() ? change.incoming : change.old, column)) {
            key.push_back(*value);
        }
    }
    return key;
}

bool allKnown(const Row& row) {
    return std::ranges::all_of(row, &Value::known);
}

bool movesOnly(const RowChange& change) {
    return change.oldRowid && change.operation == Operation::Update &&
           std::equal(change.before.begin(), change.before.end(), change.after.begin(),
                      [](const Value& old, const Value& now) { return !now.known() || now == old; });
}

} // namespace redoweave
