#pragma once

#include "engine/backends/sqlite/log/WalCommit.h"

/// What the fuzzers of the log and of pages share.
namespace redoweave::test {

/// This process's own, until it ends.
const std::filesystem::path& fuzzingFolder();

/// Loads the first commit, mines the others and copies the outcome. Returns how many LCRs that gave.
std::size_t mineAll(const std::vector<sqlite::WalCommit>& commits);

/// Statements that set up a small database, and then change it.
struct Story {
    std::string pragmas;
    std::string before;
    std::string change;
};

std::vector<Story> stories();

} // namespace redoweave::test
