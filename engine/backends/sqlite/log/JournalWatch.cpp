#include "engine/backends/sqlite/log/JournalWatch.h"

#include "engine/backends/sqlite/Notices.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

using Event = FolderWatch::Event;
using Kind = FolderWatch::Kind;

bool changesJournal(const Event& event) {
    return event.kind == Kind::Unknown || (event.file == WatchedDatabase::Journal && event.kind != Kind::Closed);
}

bool writesDatabase(const Event& event) {
    return event == Event{WatchedDatabase::Database, Kind::Written};
}

} // namespace

JournalWatch::JournalWatch(const std::filesystem::path& file, const Clock& clock, SignalPtr wake)
    : m_clock(clock), m_wake(std::move(wake)), m_writes{.anywhere = true, .since = clock.now()}, m_database(file) {
    m_database.watch().start([this] {
        const std::scoped_lock lock(m_mutex);
        try {
            follow();
        } catch (const std::exception&) {
            m_failure = std::current_exception();
            m_writes.anywhere = true;
            m_wake->raise();
        }
    });
}

void JournalWatch::follow() {
    const std::vector<Event> events = m_database.watch().take();
    for (const Event& event : events) {
        note(event);
    }
    if (m_uncovered || (!m_readSinceItsEvent && std::ranges::any_of(events, changesJournal))) {
        readJournal();
    }
}

void JournalWatch::note(const Event& event) {
    if (writesDatabase(event)) {
        noteWrite();
        m_writerIsNew = (std::exchange(m_closedLast, false) && !m_readSinceItsEvent && !m_anchor) || m_writerIsNew;
        const bool journalled = !m_writerIsNew && (m_last == Last::Journal || m_last == Last::Write);
        m_last = journalled ? Last::Write : Last::UnjournalledWrite;
        if (m_readSinceItsEvent) {
            cover();
        } else if (!std::exchange(m_uncovered, true)) {
            m_journalChangedSince = false;
        }
    } else if (event.kind == Kind::Unknown || (event.file == WatchedDatabase::Database && event.kind != Kind::Closed)) {
        m_lost = true;
        m_wake->raise();
    } else if (event == Event{WatchedDatabase::Database, Kind::Closed}) {
        // So ends a copy over the file, and also a commit that has cut the file short.
        if (!std::exchange(m_closedLast, true) && m_writes.since && !m_readSinceItsEvent &&
            (m_last == Last::Write || m_last == Last::UnjournalledWrite)) {
            m_writes.doubt = std::max(m_writes.doubt, m_writerIsNew ? Doubt::Unjournalled : Doubt::Possible);
        }
    } else if (changesJournal(event)) {
        m_writes.sawJournal = true;
        m_closedLast = m_writerIsNew = false;
        m_readSinceItsEvent = false;
        m_journalChangedSince = m_journalSinceCut = true;
        m_last = event.kind == Kind::Removed ? Last::JournalRemoved : Last::Journal;
        if (event.kind == Kind::Written) {
            return;
        }
        if (std::exchange(m_uncovered, false)) {
            if (m_file && m_anchor && m_journal.read(*m_file) == m_anchor) {
                cover();
            } else {
                m_writes.anywhere = true;
            }
        }
        m_file.reset();
        m_anchor.reset();
    }
}

void JournalWatch::noteWrite() {
    m_lastWrite = Steady::now();
    if (!m_writes.since) {
        m_writes.since = m_clock.now();
        m_wake->raise();
    }
}

void JournalWatch::readJournal() {
    if (!m_file && m_last != Last::JournalRemoved) {
        m_file = m_database.open("-journal");
    }
    const std::optional<RollbackJournal::Nonce> nonce = m_file ? m_journal.read(*m_file) : std::nullopt;
    const std::vector<Event> ahead = m_database.watch().peek();
    const bool calm = std::ranges::none_of(ahead, changesJournal);
    if (std::exchange(m_uncovered, false)) {
        if (nonce && (nonce == m_anchor || (calm && !m_journalChangedSince))) {
            cover();
        } else {
            m_writes.anywhere = true;
        }
    }
    // VACUUM and the backup API go through the pages in order.
    const std::vector<PageNumber>& journalled = m_journal.pages().journalled;
    if (nonce && m_writes.since && journalled.size() > 1 && journalled[0] == 1 && journalled[1] == 2) {
        m_rewriting = true;
        m_rewriteBegan.raise();
    }
    m_readSinceItsEvent = nonce && calm;
    m_anchor = calm || nonce == m_anchor || std::ranges::none_of(ahead, writesDatabase) ? nonce : std::nullopt;
}

/// Counts the pages of the journal that was read last as written.
void JournalWatch::cover() {
    const RollbackJournal::Pages& pages = m_journal.pages();
    m_writes.anywhere = m_writes.anywhere || !pages.mayBeWritten;
    if (m_writes.transactions.insert(m_journal.nonce()).second) {
        m_covered = {};
    }
    for (; m_covered.first < pages.journalled.size(); ++m_covered.first) {
        m_writes.journalled.insert(pages.journalled[m_covered.first]);
    }
    for (; m_covered.second < pages.free.size(); ++m_covered.second) {
        m_writes.free.insert(pages.free[m_covered.second]);
    }
    m_writes.beyond = std::min(m_writes.beyond.value_or(pages.formerCount), pages.formerCount);
}

bool JournalWatch::isWritten() {
    const std::scoped_lock lock(m_mutex);
    if (m_failure) {
        std::rethrow_exception(m_failure);
    }
    // A write through another link to the file brings no event.
    const std::optional<FileStatus> now = m_database.status();
    follow();
    m_lost = m_lost || !now;
    if (!m_writes.since && now && m_status && (now->modified != m_status->modified || now->size != m_status->size)) {
        m_writes.anywhere = true;
        noteWrite();
    }
    return m_writes.since.has_value();
}

JournalWatch::Writes JournalWatch::take() {
    const std::scoped_lock lock(m_mutex);
    follow();
    m_status = m_database.status();
    m_rewriting = false;
    return std::exchange(m_writes, {});
}

/// The lock is tested first. A journal that was hot then has been rolled back, with writes, before anyone reserves it.
std::optional<Notice> JournalWatch::obstacle() {
    const std::filesystem::path& path = m_database.path();
    const bool exclusive = m_database.connections() == Lock::Exclusive;
    const std::optional<File> journal = m_database.open("-journal");
    const bool valid = journal && RollbackJournal::isValid(*journal);
    if (valid && (exclusive || m_database.heldByOthers(locks::reserved) == Lock::None)) {
        return exclusive ? notices::sourceBusy(path) : notices::journalHot(path);
    }
    const std::scoped_lock lock(m_mutex);
    follow();
    if (exclusive && !transactionHasEnded(journal)) {
        return notices::noJournalOnDisk(path);
    }
    const std::uint64_t size = m_database.file().size();
    m_sawUnjournalledWrite = m_sawUnjournalledWrite || (m_last == Last::UnjournalledWrite && size >= m_size);
    m_size = size;
    return std::nullopt;
}

/// For a file that is locked exclusively and has no valid journal: whether the application keeps its journal on disk.
bool JournalWatch::transactionHasEnded(const std::optional<File>& journal) {
    if (!journal) {
        return m_last == Last::JournalRemoved && !m_sawUnjournalledWrite;
    }
    const FileStatus status = statusOf(m_database.file());
    if (m_last != Last::Write && m_last != Last::UnjournalledWrite && statusOf(*journal).modified >= status.modified) {
        return true;
    }
    // SQLite cuts the file short after it has ended the journal.
    const std::optional<DatabaseHeader> header = DatabaseHeader::of(m_database.file());
    if (header && m_last == Last::Write &&
        status.size == std::uint64_t{header->pageCount.value_or(0)} * header->pageSize &&
        (status.size < m_size || header->pageCount < m_journal.pages().formerCount) && m_journalSinceCut) {
        m_journalSinceCut = false;
        m_cutShortAt = status.modified;
    }
    return m_cutShortAt == status.modified;
}

bool JournalWatch::isLost() {
    const std::scoped_lock lock(m_mutex);
    return m_lost;
}

Doubt JournalWatch::doubtAboutLastWrite() {
    const std::scoped_lock lock(m_mutex);
    const bool unjournalled = m_last == Last::UnjournalledWrite || m_last == Last::Nothing;
    if (!unjournalled || m_database.connections() != Lock::None) {
        return Doubt::None;
    }
    return m_writerIsNew ? Doubt::Unjournalled : Doubt::Possible;
}

bool JournalWatch::awaitRewrite(Duration longest) {
    m_rewriteBegan.wait(longest);
    const std::scoped_lock lock(m_mutex);
    return m_rewriting;
}

Steady::time_point JournalWatch::lastWrite() {
    const std::scoped_lock lock(m_mutex);
    return m_lastWrite;
}

} // namespace redoweave::sqlite
