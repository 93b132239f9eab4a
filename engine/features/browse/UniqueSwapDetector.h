#pragma once

#include "engine/model/Lcr.h"

#include <unordered_set>

namespace redoweave {

/// Finds the row changes of one transaction that move a unique value from one row to another. The log gives a
/// transaction's net effect in no useful order, and a swap has no order that works, so the SQL for these changes must
/// be independent of order. False positives are possible. Not thread-safe.
class UniqueSwapDetector {
public:
    /// Must be called for every change of the transaction before the first involves().
    void add(const RowChange& change);
    [[nodiscard]] bool involves(const RowChange& change) const;

private:
    std::unordered_set<std::uint64_t> m_oldValues;
    std::unordered_set<std::uint64_t> m_newValues;
};

} // namespace redoweave
