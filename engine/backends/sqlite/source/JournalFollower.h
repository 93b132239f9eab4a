#pragma once

#include "engine/backends/sqlite/log/Follower.h"
#include "engine/backends/sqlite/log/JournalWatch.h"
#include "engine/backends/sqlite/source/PageScanner.h"
#include "engine/spi/Source.h"

namespace redoweave::sqlite {

/// Follows a database with a rollback journal, and takes no lock. It reads the pages that a JournalWatch reports as
/// written, or else all, and then those that were written meanwhile, until it has been quick enough to find the file in
/// one committed state. The difference from the shadow is its commit. The arguments must outlive it.
class JournalFollower final : public Follower {
public:
    /// `unmined` are the commits that it has handed over, and that the shadow lacks.
    JournalFollower(const std::filesystem::path& file, Shadow& shadow, const std::deque<WalCommit>& unmined,
                    const SourceContext& context);

    [[nodiscard]] const File& database() const override { return m_watch.database().file(); }
    /// With an obstacle, it keeps what it has read, and the next call goes on from there.
    Taken take() override;
    [[nodiscard]] bool fileIsUnchanged() override { return false; }

private:
    [[nodiscard]] bool isDue();
    void read(JournalWatch::Writes writes, const DatabaseHeader& header);
    WalCommit commit(PageNumber pageCount);
    Taken takeEmptyFile();

    Shadow& m_shadow;
    const std::deque<WalCommit>& m_unmined;
    const SourceContext& m_context;
    JournalWatch m_watch;
    Steady::time_point m_taken;
    Steady::time_point m_scanDue;

    std::set<PageNumber> m_kept;
    std::optional<PageScanner> m_scanner;
    std::set<RollbackJournal::Nonce> m_transactions;
    PageNumber m_fewestPages = 0; ///< That the database has been seen with since the last commit.
    bool m_missed = false;
    bool m_sawJournal = false;
    Doubt m_doubt = Doubt::None;
    bool m_gathers = false;
    bool m_mayEqualShadow = true;
    bool m_unread = false; ///< Writes were taken from the watch while the file had no header to read it by.
    std::optional<Time> m_since;
};

} // namespace redoweave::sqlite
