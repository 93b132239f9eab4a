#pragma once

#include "engine/backends/sqlite/pages/Shadow.h"
#include "engine/backends/sqlite/source/RecentChanges.h"
#include "engine/platform/FileStatus.h"

namespace redoweave::sqlite {

/// The restart position of a SQLite capture, with the evidence by which it detects a restore. The queue commits it
/// together with the chunks that were mined. The encoding is in docs/formats/shadow.md.
struct CaptureCheckpoint {
    Shadow::RecoveryPoint shadow;
    WalPosition position;
    std::uint64_t digest = 0;
    std::optional<FileStatus> file; ///< Of the database. Only `inode`, `born` and `modified` are stored.
    std::uint64_t diskAddress = 0;
    RecentChanges recent;
    std::uint64_t pastStates = 0;
    bool reusesTagRows = false; ///< The application has been seen to delete or overwrite rows of its tag table.

    [[nodiscard]] std::string encode() const;
    /// `what` names the record in errors.
    static CaptureCheckpoint decode(std::string_view record, std::string_view what);
};

} // namespace redoweave::sqlite
