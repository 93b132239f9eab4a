#include "engine/spi/RowWriter.h"

#include "engine/base/notices/Replication.h"
#include "engine/model/ValueText.h"

#include <algorithm>

namespace redoweave {

bool RowWriter::haveSameKey(const Row& left, const Row& right) const {
    return identifies(key(), left) &&
           std::ranges::all_of(key(), [&](std::size_t column) { return left[column] == right[column]; });
}

std::optional<Notice> RowWriter::insertUnlessThere(const Row& row, bool lookFirst) {
    std::optional<bool> equal = lookFirst && identifies(key(), row) ? equalsRowWithKey(row) : std::nullopt;
    if (!equal && insert(row)) {
        return std::nullopt;
    }
    if (!equal && identifies(key(), row)) {
        equal = equalsRowWithKey(row);
    }
    return equal == true ? std::nullopt
                         : std::optional((equal ? notices::rowDiffers : notices::rowDuplicate)(table(), describe(row)));
}

std::string RowWriter::describe(const Row& row) const {
    constexpr std::size_t columnsShown = 6;
    const std::vector<std::size_t>& key = this->key();
    std::string text;
    for (std::size_t i = 0; i < (key.empty() ? std::min(row.size(), columnsShown) : key.size()); ++i) {
        const std::size_t column = key.empty() ? i : key[i];
        text += (i > 0 ? ", " : "") + shape().columns()[column] + " = " + briefText(row[column]);
    }
    return text;
}

StoredRow RowWriter::rowMetBy(const RowChange& change) {
    if (change.operation == Operation::Truncate) {
        return {};
    }
    StoredRow row = rowWithKey(change.before.empty() ? change.after : change.before);
    const std::vector<StoredRow> rivals =
        change.before.empty() && row.values().empty() ? rowsClashingWith(change.after) : std::vector<StoredRow>();
    return rivals.empty() ? row : rivals.front();
}

} // namespace redoweave
