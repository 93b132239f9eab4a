#include "engine/backends/sqlite/source/JournalFollower.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Storage.h"

namespace redoweave::sqlite {
namespace {

/// Each commit that we hand over costs syncs, which delay the application's own. So once it commits faster than we
/// look, its commits are left to gather for this long, unless it pauses.
constexpr Duration gathering = 200ms;
constexpr Duration lull = 25ms;
/// Reading the whole file is followed by a rest of so many times its duration.
constexpr int restAfterScan = 4;

/// SQLite takes a file of no bytes for a database of no tables. This is the page that it would begin that with.
WalCommit emptyDatabase() {
    std::string page(512, '\0');
    page.replace(0, 24, std::string_view("SQLite format 3\0\x02\0\x01\x01\0\x40\x20\x20", 24));
    page[31] = 1;                 // The page count.
    page[fileHeaderSize] = 13;    // A leaf of a table,
    page[fileHeaderSize + 5] = 2; // whose cells would begin at its end.
    return {
        .pages = {{1, {std::make_shared<SpoolBlock>(SpoolBlock{std::move(page)})}}}, .pageSize = 512, .pageCount = 1};
}

} // namespace

JournalFollower::JournalFollower(const std::filesystem::path& file, Shadow& shadow,
                                 const std::deque<WalCommit>& unmined, const SourceContext& context)
    : m_shadow(shadow), m_unmined(unmined), m_context(context), m_watch(file, context.clock, context.wake) {}

bool JournalFollower::isDue() {
    const auto now = Steady::now();
    return (!m_context.lookIsAwaited || m_context.lookIsAwaited()) ||
           (now >= m_scanDue && (!m_gathers || now - m_taken >= gathering || now - m_watch.lastWrite() >= lull));
}

Follower::Taken JournalFollower::take() {
    const std::filesystem::path& path = m_watch.database().path();
    const bool written = m_watch.isWritten();
    if (m_watch.isLost()) {
        const bool keptByApplication = m_watch.database().connections() == Lock::Exclusive;
        return m_watch.database().status() ? Taken{.miss = keptByApplication ? Miss::Commits : Miss::Doubtful}
                                           : Taken{.lost = GapCause::Replaced};
    }
    if (!written && !m_scanner && !m_unread) {
        return {};
    }
    // Deletes that merged with the VACUUM after them could not be told from a restore.
    while (!isDue() && (!m_scanner || Steady::now() < m_scanDue) && !m_watch.awaitRewrite(5ms)) {
        m_context.checkInterrupt();
    }
    std::optional<DatabaseHeader> header = DatabaseHeader::of(database());
    if (header && header->inWalMode) { // Checkpoints write the file with no journal and no exclusive lock.
        return {.miss = Miss::Commits};
    }
    // A file that equals the shadow needs no proof, as after a restart beside an application that has locked it.
    const std::optional<Notice> obstacle = m_watch.obstacle();
    const bool mayEqualShadow = std::exchange(m_mayEqualShadow, false) && m_shadow.image().pageCount() > 0;
    if (obstacle && !(mayEqualShadow && notices::noJournalOnDisk.matches(*obstacle))) {
        return {.obstacle = obstacle};
    }
    JournalWatch::Writes writes = m_watch.take();
    header = DatabaseHeader::of(database());
    const std::uint64_t size = database().size();
    m_since = m_since ? m_since : writes.since;
    if (header) {
        read(std::move(writes), *header);
    } else {
        m_scanner.reset();
        m_unread = true;
    }
    const bool unproven = obstacle ? !m_scanner || !m_scanner->isEmpty() : m_watch.obstacle().has_value();
    if (unproven || m_watch.isWritten() || (header && header->inWalMode)) {
        return {.obstacle = notices::sourceBusy(path)};
    }
    if (!header) {
        return size == 0 ? takeEmptyFile() : throw Error(notices::notADatabase(path));
    }
    const auto pagesInFile = static_cast<PageNumber>(size / header->pageSize);
    if (header->pageCount.value_or(1) > pagesInFile) {
        return {.obstacle = notices::sourceIncomplete(path)};
    }
    return {{commit(header->pageCount.value_or(pagesInFile))}};
}

void JournalFollower::read(JournalWatch::Writes writes, const DatabaseHeader& header) {
    const std::uint32_t formerSize = m_scanner ? m_scanner->pageSize() : m_shadow.pageSize();
    const bool all = std::exchange(m_unread, false) || writes.anywhere || header.pageSize != formerSize;
    if (!m_scanner) {
        m_kept.clear();
        for (const WalCommit& commit : m_unmined) {
            for (const auto& [number, image] : commit.pages) {
                m_kept.insert(number);
            }
        }
    }
    if (!m_scanner || all) {
        m_scanner.emplace(database(), m_shadow, header.pageSize, m_kept, m_context.checkInterrupt);
    }
    m_missed = m_missed || writes.anywhere;
    m_sawJournal = m_sawJournal || writes.sawJournal;
    m_doubt = std::max(m_doubt, writes.doubt);
    m_transactions.merge(writes.transactions);
    // A restore shows in the pages that its transaction wrote, even in those that it left as they were.
    m_kept.insert(writes.journalled.begin(), writes.journalled.end());
    m_fewestPages = std::min(m_fewestPages, header.pageCount.value_or(0));
    if (all) {
        const auto began = Steady::now();
        m_scanner->read(1);
        m_scanDue = Steady::now() + restAfterScan * (Steady::now() - began);
    } else if (writes.beyond) {
        m_scanner->read(writes.journalled);
        m_scanner->read(writes.free);
        // A file may be longer than its database, and SQLite journals nothing in between.
        m_scanner->read(std::min(*writes.beyond, m_fewestPages) + 1);
    }
}

WalCommit JournalFollower::commit(PageNumber pageCount) {
    WalCommit commit = std::move(*m_scanner).commit(pageCount);
    commit.time = std::exchange(m_since, std::nullopt).value_or(m_context.clock.now());
    commit.doubt = m_missed ? std::max(m_doubt, m_watch.doubtAboutLastWrite()) : Doubt::None;
    if (std::exchange(m_sawJournal, false) && commit.doubt == Doubt::Unjournalled) {
        commit.doubt = Doubt::Foreign;
    }
    m_doubt = Doubt::None;
    commit.merged = std::exchange(m_missed, false) || m_transactions.size() != 1;
    m_gathers = commit.merged;
    m_fewestPages = pageCount;
    m_transactions.clear();
    m_scanner.reset();
    m_taken = Steady::now();
    return commit;
}

/// A file that had tables is empty for a moment while a backup is copied over it.
Follower::Taken JournalFollower::takeEmptyFile() {
    WalCommit empty = emptyDatabase();
    if (m_shadow.image().pageCount() > 1) {
        return {.obstacle = notices::sourceIncomplete(m_watch.database().path())};
    }
    m_unread = false;
    empty.time = std::exchange(m_since, std::nullopt).value_or(m_context.clock.now());
    empty.merged = true;
    return {{std::move(empty)}};
}

} // namespace redoweave::sqlite
