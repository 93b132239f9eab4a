#include "engine/backends/sqlite/source/CommitFeed.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/base/notices/Storage.h"

namespace redoweave::sqlite {
namespace {

/// An obstacle that has lasted this long is shown.
constexpr Duration patience = 2s;

/// A busy application leaves only brief chances. Any other obstacle takes a program to act.
Duration pauseAt(const Notice& obstacle, Steady::time_point since) {
    const Duration share = std::chrono::duration_cast<Duration>(Steady::now() - since) / 100;
    return std::clamp<Duration>(share, 100us, notices::sourceBusy.matches(obstacle) ? 3ms : 50ms);
}

std::optional<DatabaseHeader> headerOf(const std::filesystem::path& file) {
    return DatabaseHeader::of(LockableFile(file, File::Mode::Read).file());
}

bool hasLog(const std::filesystem::path& file) {
    return findStatus(std::filesystem::canonical(file).string() + "-wal").value_or(FileStatus()).size > 0;
}

} // namespace

CommitFeed::CommitFeed(std::filesystem::path file, FollowingOptions options, std::optional<WalPosition> resumeAt,
                       Shadow& shadow, const std::deque<WalCommit>& unmined, SameTables sameTables,
                       const SourceContext& context)
    : m_file(std::move(file)), m_options(options), m_shadow(shadow), m_unmined(unmined),
      m_sameTables(std::move(sameTables)), m_context(context) {
    attach(resumeAt, Gap::Unwatched);
}

/// A tailer removes the log as it ends, unless a connection is open.
CommitFeed::~CommitFeed() {
    try {
        if (m_reader && m_leftLog && !m_reader->isConnected() &&
            std::filesystem::exists(m_reader->database().path().string() + "-shm")) {
            tryTailer(std::nullopt, true);
        }
    } catch (const std::exception&) {
        return; // The application's next connection removes it.
    }
}

Follower& CommitFeed::follower() const {
    if (m_tailer) {
        return *m_tailer;
    }
    return m_reader ? static_cast<Follower&>(*m_reader) : *m_journal;
}

const File& CommitFeed::database() const {
    return follower().database();
}

void CommitFeed::attach(std::optional<WalPosition> resumeAt, Gap otherwise) {
    m_tailer.reset();
    m_reader.reset();
    m_journal.reset();
    m_ahead = {};
    const auto inWalMode = [&] { return headerOf(m_file).value_or(DatabaseHeader()).inWalMode; };
    if (m_options.switchToWal && !inWalMode()) {
        sql::Database connection(m_file, sql::Open::ReadWrite);
        connection.setBusyTimeout(500ms);
        connection.execute("PRAGMA journal_mode = WAL");
    }
    const bool always = m_options.locking == Locking::Always;
    if (!inWalMode()) {
        m_journal = std::make_unique<JournalFollower>(m_file, m_shadow, m_unmined, m_context);
    } else if (m_options.locking == Locking::Never || (!always && !hasLog(m_file)) ||
               !tryTailer(resumeAt, always || otherwise == Gap::Unwatched)) {
        m_reader = std::make_unique<WalReader>(m_file, resumeAt, m_options.locking, m_context.folder, m_context.clock,
                                               m_context.wake);
    }
    const bool resumed = m_tailer ? m_tailer->resumed() : m_reader && m_reader->resumed();
    m_gap = resumed ? Gap::None : std::max(m_gap, otherwise);
    m_position = resumed ? resumeAt.value_or(WalPosition()) : WalPosition();
}

/// A file that cannot be locked, as one that the application keeps for itself, can still be read.
bool CommitFeed::tryTailer(std::optional<WalPosition> resumeAt, bool mayConnect) {
    try {
        m_tailer = std::make_unique<WalTailer>(m_file, mayConnect, resumeAt, m_context.folder, m_context.clock,
                                               m_context.wake);
        return true;
    } catch (const Error&) {
        return false;
    }
}

void CommitFeed::reattach() {
    if (m_ahead.failure) {
        std::rethrow_exception(m_ahead.failure);
    }
    if (const std::optional<GapCause> lost = m_ahead.lost) {
        attach(isSuspect(*lost) ? std::nullopt : std::optional(m_position), Gap::Unwatched);
    } else {
        attach(std::nullopt, m_ahead.miss == Follower::Miss::Doubtful ? Gap::Doubtful : Gap::Watched);
    }
}

/// The tailer has every commit from the start of the log as it found it, and the reader those before.
void CommitFeed::takeLock() {
    if (!tryTailer(m_position, !m_reader->isConnected())) {
        return;
    }
    const std::unique_ptr<WalReader> reader = std::move(m_reader);
    if (m_tailer->resumed()) {
        return;
    }
    m_ahead.append(reader->take());
    m_ahead.obstacle.reset();
    if (m_ahead.ends()) {
        m_tailer->leaveLog();
        m_leftLog = true;
        return;
    }
    Follower::Taken overlapping = m_tailer->take();
    const auto last =
        std::ranges::find(overlapping.commits, m_ahead.commits.empty() ? m_position : m_ahead.commits.back().position,
                          &WalCommit::position);
    overlapping.commits.erase(overlapping.commits.begin(),
                              last != overlapping.commits.end() ? last + 1 : overlapping.commits.begin());
    m_ahead.append(std::move(overlapping));
}

/// The reader takes over only if nothing was committed while it began.
void CommitFeed::leaveLock() {
    auto reader = std::make_unique<WalReader>(m_file, m_position, m_options.locking, m_context.folder, m_context.clock,
                                              m_context.wake);
    m_ahead.append(m_tailer->take());
    if (m_ahead.commits.empty() && !m_ahead.ends()) {
        m_tailer->leaveLog();
        m_tailer.reset();
        m_reader = std::move(reader);
        m_leftLog = true;
    }
}

Follower::Taken CommitFeed::takeOnce() {
    if (m_ahead.commits.empty() && !m_ahead.ends()) {
        if (m_reader && m_reader->wantsTailer()) {
            takeLock();
        } else if (m_tailer &&
                   (m_tailer->isInTheWay() || (m_options.locking != Locking::Always && m_tailer->rests()))) {
            leaveLock();
        }
    }
    if (!m_ahead.ends()) {
        m_ahead.append(follower().take());
    }
    m_position = m_ahead.commits.empty() ? m_position : m_ahead.commits.back().position;
    return {std::exchange(m_ahead.commits, {}), m_ahead.lost, m_ahead.failure, m_ahead.miss, m_ahead.obstacle};
}

void CommitFeed::wait(const Notice& obstacle, Steady::time_point since, Duration pause) const {
    for (const auto end = Steady::now() + pause; Steady::now() < end;) {
        m_context.checkInterrupt();
        if (m_context.noteStall && Steady::now() - since > patience) {
            m_context.noteStall(obstacle);
        }
        std::this_thread::sleep_for(std::min<Duration>(pause, 20ms));
    }
}

CommitFeed::Taken CommitFeed::take() {
    for (const auto began = Steady::now();;) {
        const auto tried = Steady::now();
        if (m_ahead.ends() && m_ahead.commits.empty()) {
            reattach();
        }
        const bool crossing = m_gap != Gap::None;
        Taken taken = crossing ? crossGap(began) : Taken{takeOnce()};
        if (crossing && m_gap != Gap::None) {
            wait(notices::sourceBusy(m_file), began, 1ms + std::chrono::duration_cast<Duration>(Steady::now() - tried));
        } else if (!taken.obstacle || !taken.commits.empty() || taken.restarts) {
            return taken;
        } else {
            wait(*taken.obstacle, began, pauseAt(*taken.obstacle, began));
        }
    }
}

/// The database file is read while checkpoints may be changing it. That is sound: whatever they write comes from a
/// frame that the follower has copied, and all those frames are laid on top. If it misses one, the gap stays open.
CommitFeed::Taken CommitFeed::crossGap(Steady::time_point began) {
    const bool seeded = m_shadow.image().pageCount() > 0;
    WalCommit net = scanFile(seeded);
    if (seeded && !m_journal && follower().fileIsUnchanged() && m_sameTables(net)) {
        m_gap = Gap::None;
        return {takeOnce(), false, true};
    }
    for (bool whole = false; !whole;) {
        Follower::Taken since = takeOnce();
        if (since.lost) {
            since.failure ? std::rethrow_exception(since.failure) : throw Error(notices::logUnreadable(m_file));
        }
        if (since.ends()) {
            return {};
        }
        for (; !since.commits.empty(); since.commits.pop_front()) {
            net.merge(since.commits.front());
        }
        if (whole = !since.obstacle; !whole) {
            wait(*since.obstacle, began, pauseAt(*since.obstacle, began));
        }
    }
    net.time = m_context.clock.now();
    net.merged = true;
    net.doubt = std::max(net.doubt, m_gap == Gap::Doubtful ? Doubt::Possible : Doubt::None);
    return {{{std::move(net)}}, std::exchange(m_gap, Gap::None) == Gap::Unwatched};
}

/// The pages of the database file that differ from the shadow. At the first start they go straight into it. A
/// JournalFollower finds the difference itself.
WalCommit CommitFeed::scanFile(bool seeded) {
    const std::optional<DatabaseHeader> header = DatabaseHeader::of(database());
    if (!header) {
        return m_journal ? WalCommit() : throw Error(notices::pageDamaged(m_file, 1));
    }
    const auto pageCount = [&] { return static_cast<PageNumber>(database().size() / header->pageSize); };
    if (!seeded) {
        PageScanner::seed(database(), m_shadow, header->pageSize, m_context.checkInterrupt);
    }
    if (!seeded || m_journal) {
        return {.pageSize = header->pageSize, .pageCount = pageCount()};
    }
    const std::set<PageNumber> none;
    PageScanner scanner(database(), m_shadow, header->pageSize, none, m_context.checkInterrupt);
    scanner.read(1);
    return std::move(scanner).commit(pageCount());
}

void CommitFeed::awaitCleanUp() {
    if (m_reader && m_ahead.commits.empty() && !m_ahead.ends() && m_reader->wantsTailer()) {
        takeLock();
    }
    if (m_tailer && m_tailer->awaitCleanUp() && m_options.locking != Locking::Always && m_ahead.commits.empty() &&
        !m_ahead.ends()) {
        leaveLock();
    }
    if (!m_ahead.commits.empty() || m_ahead.ends()) {
        m_context.wake->raise();
    }
}

} // namespace redoweave::sqlite
