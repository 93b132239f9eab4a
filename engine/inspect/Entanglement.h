#pragma once

#include "engine/model/Lcr.h"

#include <unordered_set>

namespace redoweave {

/// Finds the row changes of one transaction that pass a unique value from one row to another. The log gives a
/// transaction's net effect in no useful order, and a swap has no order that works, so their SQL must not depend on
/// one. It errs on the side of finding too many.
class Entanglement {
public:
    /// Call it for each change of the transaction, before involves().
    void add(const RowChange& change);
    [[nodiscard]] bool involves(const RowChange& change) const;

private:
    std::unordered_set<std::uint64_t> m_givenUp;
    std::unordered_set<std::uint64_t> m_takenUp;
};

} // namespace redoweave
