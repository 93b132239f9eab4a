#include "engine/backends/sqlite/log/WalReader.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/log/RollbackJournal.h"
#include "engine/base/Bytes.h"
#include "engine/base/Error.h"

#include <array>
#include <thread>

namespace redoweave::sqlite {
namespace {

using Event = FolderWatch::Event;
using Kind = FolderWatch::Kind;

constexpr Event databaseWritten{WatchedDatabase::Database, Kind::Written};
constexpr Event logWritten{WatchedDatabase::Log, Kind::Written};
constexpr Event logCreated{WatchedDatabase::Log, Kind::Created};

constexpr std::uint32_t anyFrame = UINT32_MAX;
constexpr std::size_t mostRememberedPages = 64;
/// A log is busy that gets so many frames within this time, or whose last one was removed no longer ago.
constexpr Duration lately = 1s;
constexpr std::uint32_t manyFrames = 256;
constexpr Duration patienceForPublishing = 50ms;

} // namespace

WalReader::WalReader(const std::filesystem::path& file, std::optional<WalPosition> resumeAt, Locking locking,
                     const std::filesystem::path& spoolFolder, const Clock& clock, SignalPtr wake)
    : m_locking(locking), m_clock(clock), m_wake(std::move(wake)), m_spool(spoolFolder), m_database(file) {
    m_log = m_database.open("-wal");
    m_header = m_log ? WalHeader::of(*m_log) : std::nullopt;
    if (m_header) {
        m_logUsed = true;
        m_unchanged = false;
        const auto frame = resumeAt && resumeAt->frame > 0 ? frameHeader(resumeAt->frame) : std::nullopt;
        m_resumed = frame && resumeAt->salt == m_header->salt && frame->salt == m_header->salt &&
                    frame->checksum == resumeAt->checksum;
        m_copied = m_resumed ? *resumeAt : m_header->start();
    }
    // The file may be on its way into or out of WAL mode.
    const std::optional<File> journal = m_database.open("-journal");
    if (!DatabaseHeader::of(database()).value_or(DatabaseHeader()).inWalMode ||
        (!m_header && journal && RollbackJournal::isValid(*journal))) {
        miss(Miss::Commits);
    }
    m_database.watch().start([this] {
        const std::scoped_lock lock(m_mutex);
        follow(false);
    });
}

Follower::Taken WalReader::take() {
    std::unique_lock lock(m_mutex);
    const std::optional<FileStatus> now = m_database.status();
    follow(true);
    if (!now) {
        lose(GapCause::Replaced);
    } else if (m_status && m_status->modified != now->modified && !isConnected()) {
        miss(Miss::Doubtful); // A write through another link to the file brings no event.
    }
    m_status = m_logUsed ? std::nullopt : now;
    // No event says when the -shm file shows a commit.
    for (const auto end = Steady::now() + patienceForPublishing;
         m_tail == Tail::Unpublished && m_taken.commits.empty() && !m_taken.ends() && Steady::now() < end;) {
        lock.unlock();
        std::this_thread::sleep_for(200us);
        lock.lock();
        follow(true);
    }
    if (m_tail == Tail::Unpublished && !m_taken.commits.empty()) {
        m_wake->raise();
    }
    m_lastIsUnproven = false;
    Taken taken{std::exchange(m_taken.commits, {}), m_taken.lost, m_taken.failure, m_taken.miss};
    if (m_tail == Tail::Broken && !taken.ends()) {
        taken.obstacle = notices::logChecksumsWrong(m_database.path());
    }
    return taken;
}

bool WalReader::fileIsUnchanged() {
    const std::scoped_lock lock(m_mutex);
    follow(true);
    return m_unchanged && !m_taken.ends();
}

bool WalReader::wantsTailer() {
    const std::scoped_lock lock(m_mutex);
    const bool wanted = m_locking == Locking::Always || m_tail == Tail::Broken || Steady::now() < m_busyUntil;
    if (m_locking == Locking::Never || m_taken.ends() || (!wanted && !m_header)) {
        return false;
    }
    const Lock connections = m_database.connections();
    if (connections == Lock::None) { // A log that nobody has open is left to the tailer to clean up.
        return m_locking == Locking::Always || (m_header && statusOf(*m_log).links > 0);
    }
    return wanted && connections == Lock::Shared && m_database.heldByOthers(locks::pending) != Lock::Exclusive &&
           isShared();
}

void WalReader::follow(bool looking) {
    try {
        const std::vector<Event> events = m_database.watch().take();
        for (std::size_t i = 0; i < events.size() && !m_taken.ends(); ++i) {
            note(events[i], Events(events).subspan(i + 1));
        }
        if (m_taken.ends() || (!m_unread && m_tail == Tail::Uncommitted)) {
            return;
        }
        if (looking || m_checkpointed || Steady::now() >= m_readDue) {
            read({});
        } else {
            m_wake->raise();
        }
    } catch (const std::exception&) {
        m_taken.failure = m_taken.ends() ? m_taken.failure : std::current_exception();
        lose(GapCause::Failure);
    }
}

bool WalReader::comes(Events later, const Event& event) {
    const auto isIt = [&](const Event& other) { return other == event || other.kind == Kind::Unknown; };
    return std::ranges::any_of(later, isIt) || std::ranges::any_of(m_database.watch().peek(), isIt);
}

void WalReader::note(const Event& event, Events later) {
    if (event.kind == Kind::Unknown) {
        miss(isConnected() ? Miss::Commits : Miss::Doubtful);
    } else if (event == databaseWritten) {
        noteDatabaseWrite();
    } else if (event.kind == Kind::Closed) {
        if (event.file == WatchedDatabase::Database && m_databaseWrittenLast) {
            miss(Miss::Doubtful); // So ends a copy over the file.
        } else if (event.file == WatchedDatabase::Database && m_header) {
            m_wake->raise();
        }
    } else if (event.file == WatchedDatabase::Database) {
        lose(GapCause::Replaced);
    } else if (event.file == WatchedDatabase::Journal) {
        miss(Miss::Commits);
    } else if (event == logWritten) {
        m_logUsed = m_unread = true;
        m_mayBeReset = m_checkpointed;
        m_databaseWrittenLast = false;
        m_status.reset();
    } else {
        read(later);
        if (m_checkpointed || m_tail == Tail::Broken) {
            miss(Miss::Commits);
        }
        m_removed = m_header ? Steady::now() : m_removed;
        endGeneration(later);
        m_logUsed = m_databaseWrittenLast = false;
        m_log = event == logCreated ? m_database.open("-wal") : std::nullopt;
        m_unread = true;
        if (m_log && comes(later, logCreated)) { // It may be a later log already.
            m_log.reset();
        }
    }
}

void WalReader::noteDatabaseWrite() {
    if (m_logUsed) {
        m_checkpointed = m_databaseWrittenLast = m_unread = true;
        m_unchanged = false;
    } else if (isConnected() || !DatabaseHeader::of(database()).value_or(DatabaseHeader{.inWalMode = true}).inWalMode) {
        miss(Miss::Doubtful);
    } else {
        lose(GapCause::Replaced);
    }
}

/// `later` are the events that have been taken from the watch, and not yet noted.
void WalReader::read(Events later) {
    if (!m_log) {
        if (m_checkpointed) {
            miss(Miss::Commits);
        }
        return;
    }
    const std::optional<WalHeader> header = WalHeader::of(*m_log);
    if (m_header && header != m_header) {
        if ((m_checkpointed || comes(later, databaseWritten)) && !(header && finishGeneration(*header))) {
            return miss(Miss::Commits);
        }
        endGeneration(later);
    } else if (!m_header && header ? mayHaveBeenReset(later) : !m_header && m_checkpointed) {
        return miss(Miss::Commits);
    }
    if (m_taken.ends()) {
        return;
    }
    if (!header) {
        m_unread = m_logUsed = comes(later, logWritten);
        return;
    }
    if (!m_header) {
        m_header = header;
        m_copied = header->start();
    }
    // A log that has been removed is checkpointed, and endGeneration() tests that its last commit was.
    copyCommits(statusOf(*m_log).links > 0 ? lastPublishedFrame() : anyFrame);
    if (WalHeader::of(*m_log) == m_header) {
        m_unread = false;
        m_checkpointed = m_checkpointed && m_tail == Tail::Broken;
        m_mayBeReset = m_mayBeReset && m_checkpointed;
    } else {
        m_wake->raise();
    }
}

/// A reset needs a checkpoint, and then a write to the log that is still there.
bool WalReader::mayHaveBeenReset(Events later) {
    std::vector<Event> events(later.begin(), later.end());
    std::ranges::copy(m_database.watch().peek(), std::back_inserter(events));
    bool checkpointed = m_checkpointed;
    bool reset = m_mayBeReset;
    for (const Event& event : events) {
        if (event == Event{WatchedDatabase::Log, Kind::Removed}) {
            break;
        }
        checkpointed = checkpointed || event == databaseWritten;
        reset = reset || event.kind == Kind::Unknown || (checkpointed && event == logWritten);
    }
    // A write's bytes can be seen before its event. Only a log's first header has the number 0.
    return reset || (checkpointed && WalHeader::of(*m_log).value_or(WalHeader{.resets = 1}).resets != 0);
}

/// Copies the rest of the old frames after a reset. Returns whether it has had them all: new frames overwrite the log
/// from its start, so they have not reached anything after a frame that is still there.
bool WalReader::finishGeneration(const WalHeader& next) {
    if (!next.follows(*m_header) || m_copied.frame == 0) {
        return false;
    }
    copyCommits(anyFrame);
    const std::optional<FrameHeader> last = frameHeader(m_copied.frame);
    const bool cutShort = (m_log->size() - walHeaderSize) % (frameHeaderSize + m_header->pageSize) != 0;
    return m_tail != Tail::Broken && last && last->salt == m_copied.salt && last->checksum == m_copied.checksum &&
           !cutShort && WalHeader::of(*m_log) == next;
}

/// The log's frames are gone, so the database file must have them.
void WalReader::endGeneration(Events later) {
    std::string page(m_header ? m_header->pageSize : 0, '\0');
    const auto isInFile = [&](const PageHash& known) {
        return database().read(std::uint64_t{known.number - 1} * page.size(), page) == page.size() &&
               hashOf(page) == known.hash;
    };
    if (!std::ranges::all_of(m_lastPages, isInFile)) {
        if (m_checkpointed || comes(later, databaseWritten)) {
            miss(Miss::Commits);
        } else {
            lose(GapCause::LogRemoved);
        }
        if (m_lastIsUnproven && !m_taken.commits.empty()) {
            m_taken.commits.pop_back();
        }
    }
    m_header.reset();
    m_lastPages.clear();
    m_tail = Tail::Uncommitted;
    m_checkpointed = m_mayBeReset = false;
}

/// Whether connections share the log through a -shm file.
bool WalReader::isShared() {
    if (m_shm && m_shm->replaced()) {
        m_shm.reset();
    }
    if (!m_shm && findStatus(m_database.beside("-shm"))) {
        try {
            m_shm.emplace(m_database.beside("-shm"), File::Mode::Read);
        } catch (const Error&) {
            return findStatus(m_database.beside("-shm")) ? throw : false;
        }
    }
    return m_shm && m_shm->heldByOthers(locks::liveness) != Lock::None;
}

/// Where connections share the log, a writer that dies before it has updated the -shm file has committed nothing.
std::uint32_t WalReader::lastPublishedFrame() {
    if (!isShared()) {
        return anyFrame;
    }
    std::array<char, walIndexSize> bytes{};
    const std::optional<WalIndex> index = parseWalIndex({bytes.data(), m_shm->file().read(0, bytes)});
    return index && index->salt == m_header->salt ? index->lastFrame : 0;
}

std::optional<FrameHeader> WalReader::frameHeader(std::uint32_t frame) const {
    std::array<char, frameHeaderSize> bytes{};
    return m_log->read(frameOffset(frame, m_header->pageSize), bytes) == bytes.size()
               ? std::optional(parseFrameHeader(bytes.data()))
               : std::nullopt;
}

/// A transaction overwrites its own frames, and leaves some without a salt until it commits. So nothing is copied
/// before the frame that commits has been found.
void WalReader::copyCommits(std::uint32_t lastFrame) {
    m_tail = Tail::Uncommitted;
    std::uint32_t end = m_copied.frame;
    std::uint32_t frame = end + 1;
    const auto began = Steady::now();
    for (std::optional<FrameHeader> header;
         (header = frameHeader(frame)) && (header->salt == m_header->salt || header->salt == 0); ++frame) {
        if (header->pageCount != 0 && frame > lastFrame) {
            m_tail = Tail::Unpublished;
            break;
        }
        end = header->pageCount != 0 ? frame : end;
    }
    const auto now = Steady::now();
    m_readDue = frame - end > manyFrames ? now + 10 * (now - began) : now;
    if (now - m_countedSince > lately) {
        m_countedSince = now;
        m_recentFrames = 0;
    }
    m_recentFrames += end - m_copied.frame;
    if (m_recentFrames + frame - end > manyFrames || (end > m_copied.frame && now - m_removed < lately)) {
        m_busyUntil = now + lately / 10;
    }
    m_lastIsUnproven = end > m_copied.frame && lastFrame == anyFrame;
    if (!copyFrames(end)) {
        m_tail = Tail::Broken;
    }
    if (m_spool.bytesOnDisk() > spoolLimit || m_taken.commits.size() > commitLimit) {
        lose(GapCause::Backlog);
    }
    if (!m_taken.commits.empty() || m_tail != Tail::Uncommitted) {
        m_wake->raise();
    }
}

/// Returns false at a frame whose checksum is wrong.
bool WalReader::copyFrames(std::uint32_t lastFrame) {
    const std::size_t frameSize = frameHeaderSize + m_header->pageSize;
    const std::size_t before = m_taken.commits.size();
    WalPosition at = m_copied;
    PageImages pages;
    bool whole = true;
    while (whole && at.frame < lastFrame) {
        std::string bytes(std::min<std::size_t>(lastFrame - at.frame, spoolBlockSize / frameSize) * frameSize, '\0');
        const std::size_t size = m_log->read(frameOffset(at.frame + 1, m_header->pageSize), bytes);
        std::vector<FrameHeader> headers;
        for (std::size_t offset = 0; whole && offset < bytes.size(); offset += frameSize) {
            const FrameHeader header = parseFrameHeader(&bytes[offset]);
            whole = offset + frameSize <= size && header.salt == at.salt && header.page != 0 &&
                    header.checksum == m_header->checksumOfFrame(&bytes[offset], at.checksum);
            at.checksum = header.checksum;
            headers.insert(headers.end(), whole ? 1 : 0, header);
        }
        const std::shared_ptr<const SpoolBlock> block = m_spool.keep(std::move(bytes));
        for (std::size_t i = 0; i < headers.size(); ++i) {
            ++at.frame;
            pages[headers[i].page] = {block, i * frameSize + frameHeaderSize};
            if (headers[i].pageCount != 0) {
                m_copied = {at.salt, at.frame, headers[i].checksum};
                m_taken.commits.push_back(
                    {std::exchange(pages, {}), m_header->pageSize, headers[i].pageCount, m_copied, m_clock.now()});
            }
        }
    }
    if (m_taken.commits.size() > before) {
        remember(m_taken.commits.back());
    }
    return whole;
}

void WalReader::remember(const WalCommit& commit) {
    m_lastPages.clear();
    for (const auto& [number, image] : commit.pages) {
        if (number <= commit.pageCount && m_lastPages.size() < mostRememberedPages) {
            m_lastPages.push_back({number, hashOf({image.load(commit.pageSize).get(), commit.pageSize})});
        }
    }
}

void WalReader::miss(Miss kind) {
    m_taken.miss = m_taken.ends() ? m_taken.miss : kind;
    m_wake->raise();
}

void WalReader::lose(GapCause cause) {
    m_taken.lost = m_taken.lost.value_or(cause);
    m_wake->raise();
}

} // namespace redoweave::sqlite
