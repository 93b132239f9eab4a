#pragma once

#include "engine/backends/sqlite/log/RollbackJournal.h"
#include "engine/backends/sqlite/log/WatchedDatabase.h"
#include "engine/base/Notice.h"
#include "engine/base/Signal.h"

#include <set>

namespace redoweave::sqlite {

/// Tells, with no lock, which pages of a database with a rollback journal have been written, and whether the file is in
/// a committed state. It reads each journal on FolderWatch's thread, and raises `wake` at a write. Thread-safe.
///
/// Catching a journal is a race, and the order of events shows whether it was won. A write to the database is *covered*
/// if its journal was read between the same two events of the journal as the write, or was seen with one nonce before
/// and after it. After any other write, any page may have changed.
class JournalWatch {
public:
    struct Writes {
        bool anywhere = false;
        bool sawJournal = false;
        Doubt doubt = Doubt::None;
        std::set<PageNumber> journalled;
        std::set<PageNumber> free;
        std::optional<PageNumber> beyond; ///< Any page after this one may have been written too.
        std::set<RollbackJournal::Nonce> transactions;
        std::optional<Time> since; ///< When the first was seen. Nothing if there is none.
    };

    JournalWatch(const std::filesystem::path& file, const Clock& clock, SignalPtr wake);

    [[nodiscard]] const WatchedDatabase& database() const { return m_database; }
    /// Whether the file has been written since take(). At first it counts as written anywhere.
    bool isWritten();
    /// Why the file may be half written now. Pages that were read before this returns nothing, and before isWritten()
    /// then returns false, are of one committed state.
    std::optional<Notice> obstacle();
    Writes take();
    /// Whether the path leads to another file now, or events were lost.
    bool isLost();
    /// What follows if the last write came with no journal, from a program that holds no lock now.
    Doubt doubtAboutLastWrite();
    /// Sleeps, unless a transaction begins to rewrite the whole file. Returns whether one has.
    bool awaitRewrite(Duration longest);
    Steady::time_point lastWrite();

private:
    void follow();
    void note(const FolderWatch::Event& event);
    void noteWrite();
    void cover();
    void readJournal();
    [[nodiscard]] bool transactionHasEnded(const std::optional<File>& journal);

    const Clock& m_clock;
    SignalPtr m_wake;
    Signal m_rewriteBegan;
    std::mutex m_mutex;
    bool m_rewriting = false;
    bool m_closedLast = true;   ///< No write and no journal has come since the file was last closed.
    bool m_writerIsNew = false; ///< The last writes began so.
    std::exception_ptr m_failure;
    bool m_lost = false;
    Writes m_writes;
    Steady::time_point m_lastWrite;
    std::optional<FileStatus> m_status; ///< Of the database, at take().

    std::optional<File> m_file; ///< The journal. It stays readable when the application has removed it.
    RollbackJournal m_journal;
    std::pair<std::size_t, std::size_t> m_covered;  ///< How many of the journal's pages of each kind are in `m_writes`.
    std::optional<RollbackJournal::Nonce> m_anchor; ///< A transaction that began before all writes yet to be covered.
    bool m_readSinceItsEvent = false;
    bool m_uncovered = false;
    bool m_journalChangedSince = false; ///< Since the first write that is yet to be covered.

    enum class Last { Nothing, Journal, JournalRemoved, Write, UnjournalledWrite };
    Last m_last = Last::Nothing;
    bool m_sawUnjournalledWrite = false;
    std::uint64_t m_size = 0;                 ///< Of the database, when it was last found committed.
    std::optional<std::int64_t> m_cutShortAt; ///< Its mtime after a commit that made it smaller.
    bool m_journalSinceCut = false;

    WatchedDatabase m_database;
};

} // namespace redoweave::sqlite
