#pragma once

#include "engine/base/Clock.h"
#include "engine/platform/LockableFile.h"

#include <functional>

namespace redoweave::sqlite {

/// Shares a database's write lock fairly with its application. Used by one thread.
///
/// SQLite keeps no queue for that lock. A writer with a busy timeout polls for it, unseen, and after waiting for a time
/// t it sleeps for at most t + 2 ms, and never for more than 100 ms. So it gets in only if the lock stays free for as
/// long as that. Transactions with shorter gaps between them are one *stretch*. While anybody else may be using the
/// file, an apply ends its stretch after 150 ms and leaves such a gap.
///
/// The applies of one file, in any process, take turns by two byte locks of their own, and a turn includes its gap. So
/// one apply never fills the gap that another has left.
class WriteTurn {
public:
    explicit WriteTurn(const std::filesystem::path& file);

    /// Waits for the other applies. Throws notices::databaseLocked if that takes seconds.
    void await(const std::function<void()>& checkInterrupt);
    /// Call it when SQLite has granted the write lock.
    void noteLocked();
    /// Whether the open transaction should end at the next opportunity.
    [[nodiscard]] bool isOver() const;
    /// Call it when the write lock is free again. Returns whether end() will leave a gap, which other work can fill.
    bool noteUnlocked();
    /// Sleeps for the rest of the gap, if one is due, and lets the next apply in.
    void end();

private:
    using Instant = std::chrono::steady_clock::time_point;

    [[nodiscard]] bool mayBeShared() const;
    [[nodiscard]] Instant endOfGap() const;

    LockableFile m_file;
    Instant m_stretchBegan;
    Instant m_unlocked;
    bool m_gapDue = false;
};

} // namespace redoweave::sqlite
