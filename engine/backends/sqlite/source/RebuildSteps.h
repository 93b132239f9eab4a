#pragma once

#include "engine/backends/sqlite/source/Miner.h"

#include <deque>

namespace redoweave::sqlite {

/// The steps of a table rebuild that an application commits one by one, merged into one commit: it creates a scratch
/// table, fills it, drops the original and renames. Mined as one, they send only what the rebuild changed.
///
/// Where the scratch table is known by its name this only saves work: steps that are mined apart lead to the same
/// result, by way of that table. Any other rebuild is recognised only from its merged steps.
struct RebuildSteps {
    WalCommit merged;
    std::size_t count = 0;
    bool awaitsMore = false; ///< The rebuild is unfinished, and no commit follows yet.
};

/// The steps at the front of `commits`, up to the first that also writes another table. Nothing where there are none.
std::optional<RebuildSteps> rebuildStepsIn(const std::deque<WalCommit>& commits, Miner& miner, Shadow& shadow);

} // namespace redoweave::sqlite
