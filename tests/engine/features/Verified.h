#pragma once

#include "tests/engine/runtime/Fixture.h"

namespace redoweave::test {

/// What an apply's status says of its verification: the result, each count that is not 0, and the codes of its alerts
/// and omissions, as in "differs missing=1 verified_rows_differ". Empty where it says nothing.
QString verification(Fixture& f, const std::string& apply = "b_apply");

/// The same, a few seconds of the fixture's clock later. Polling it lets rests and retries pass.
QString verificationSoon(Fixture& f, const std::string& apply = "b_apply");

/// Moves the clock on by a day, waits for the verification that is then due, and returns verification().
QString verified(Fixture& f, const std::string& apply = "b_apply");

/// Walks through a target in the smallest slices there are. Returns the number of slices that it took, and all that
/// they counted.
std::pair<int, RowCounts> sliced(Fixture& f, const std::string& apply);

} // namespace redoweave::test
