#include "engine/features/browse/UniqueSwapDetector.h"

#include "engine/base/SqlText.h"
#include "engine/model/LcrCodec.h"

namespace redoweave {
namespace {

/// Equal for values that any of SQLite's own collations could take for equal.
void addFolded(ByteWriter& out, const Value& value) {
    if (value.type == ValueType::Integer) {
        encode(out, Value::ofReal(static_cast<double>(value.integer)));
    } else if (value.type == ValueType::Text) {
        out.text(sql::folded(value.bytes.substr(0, value.bytes.find_last_not_of(' ') + 1)));
    } else {
        encode(out, value);
    }
}

/// Calls `visit` with the old and the new hash, where there is one, of each set of unique columns that changes.
template <typename Visit>
void forEachUnique(const RowChange& change, const Visit& visit) {
    std::uint64_t seed = change.table->id();
    for (const std::vector<std::size_t>& columns : change.table->uniques()) {
        ++seed;
        const auto hash = [&](const Row& row) -> std::optional<std::uint64_t> {
            if (row.empty()) {
                return std::nullopt;
            }
            ByteWriter values;
            for (const std::size_t i : columns) {
                addFolded(values,
                          row[i].type == ValueType::Unchanged && !change.before.empty() ? change.before[i] : row[i]);
            }
            return hashOf(values.view(), seed);
        };
        const auto absent = [&](const Row& row) {
            return !row.empty() && columns.size() == 1 && row[columns[0]].type == ValueType::Null;
        };
        if (const auto before = hash(change.before), after = hash(change.after); before != after) {
            visit(absent(change.before) ? std::nullopt : before, absent(change.after) ? std::nullopt : after);
        }
    }
}

} // namespace

void UniqueSwapDetector::add(const RowChange& change) {
    forEachUnique(change, [&](std::optional<std::uint64_t> before, std::optional<std::uint64_t> after) {
        if (before) {
            m_oldValues.insert(*before);
        }
        if (after) {
            m_newValues.insert(*after);
        }
    });
}

bool UniqueSwapDetector::involves(const RowChange& change) const {
    bool found = false;
    forEachUnique(change, [&](std::optional<std::uint64_t> before, std::optional<std::uint64_t> after) {
        found = found || (before && m_newValues.contains(*before)) || (after && m_oldValues.contains(*after));
    });
    return found;
}

} // namespace redoweave
