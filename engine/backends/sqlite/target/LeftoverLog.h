#pragma once

#include <filesystem>

namespace redoweave::sqlite {

/// Checkpoints and deletes a database's -wal file if that holds frames although nobody has the database open.
///
/// SQLite's last connection does so when it closes, unless it is read-only, or two close at the same instant and each
/// sees the other. So call this after closing. Thread-safe, and leaves the log where anything fails.
void removeLeftoverLog(const std::filesystem::path& database) noexcept;

} // namespace redoweave::sqlite
