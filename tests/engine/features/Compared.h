#pragma once

#include "engine/features/compare/CompareRunner.h"
#include "tests/engine/runtime/Fixture.h"

namespace redoweave::test {

/// What a comparison finds, sorted and joined by "; ": each difference as in "different t 1 v", which is its table, key
/// and columns; each notice as its code; and "left 2" for rows that were left out. A failure gives its code alone.
QString compared(Fixture& f, const std::string& apply = "b_apply", const std::vector<std::string>& tables = {});

/// The same for a repair, with "unrepaired" after each row that it leaves.
QString repaired(Fixture& f, const std::string& apply = "b_apply");

} // namespace redoweave::test
