#include "engine/api/Verification.h"

#include <array>

namespace redoweave {

RowCounts& RowCounts::operator+=(const RowCounts& other) {
    rows += other.rows;
    missing += other.missing;
    different += other.different;
    extra += other.extra;
    unsettled += other.unsettled;
    return *this;
}

const char* nameOf(Verification::Result result) {
    constexpr std::array names{"equal", "partial", "unverified", "failing", "differs"};
    return names.at(static_cast<std::size_t>(result));
}

} // namespace redoweave
