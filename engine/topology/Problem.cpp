#include "engine/topology/Problem.h"

namespace redoweave {

void sortByLine(Problems& problems) {
    std::stable_sort(problems.begin(), problems.end(),
                     [](const Problem& left, const Problem& right) { return left.line < right.line; });
}

} // namespace redoweave
