#include "engine/backends/sqlite/source/FileSource.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/source/Copier.h"
#include "engine/backends/sqlite/source/RebuildSteps.h"
#include "engine/backends/sqlite/source/RestoreEvidence.h"
#include "engine/backends/sqlite/source/RowReader.h"
#include "engine/backends/sqlite/source/TagLossDetector.h"
#include "engine/base/notices/Storage.h"

#include <algorithm>
#include <cstring>

namespace redoweave::sqlite {
namespace {

constexpr std::size_t bytesPerBatch = 24U << 20U;
/// How long the steps of a rebuild wait for the next one.
constexpr Duration patienceForStep = 3s;

} // namespace

FileSource::FileSource(std::filesystem::path file, FollowingOptions options, SourceContext context)
    : m_file(std::move(file)), m_context(std::move(context)), m_seeded(!m_context.checkpoint.empty()),
      m_state(m_seeded ? CaptureCheckpoint::decode(m_context.checkpoint, m_context.folder.string())
                       : CaptureCheckpoint()),
      m_shadow(m_context.folder, m_seeded ? std::optional(m_state.shadow) : std::nullopt),
      m_miner(m_shadow, m_file.string(), m_context.checkInterrupt, m_context.appliedChanges),
      // Before the shadow is read, so that the log is kept meanwhile.
      m_feed(m_file, options, m_seeded && !fileWasReplaced() ? std::optional(m_state.position) : std::nullopt, m_shadow,
             m_taken.commits, std::bind_front(&FileSource::equalsShadow, this), m_context) {
    if (m_seeded) {
        m_miner.load(nullptr);
        if (m_miner.map().digest() != m_state.digest) {
            throw Error(notices::dataDamaged(m_shadow.path()));
        }
        m_pastStates.note(m_state.digest, m_shadow.image().pageCount());
        if (m_feed.resumed()) {
            noteFile();
        }
        m_encoding = m_shadow.image().encoding();
    }
}

std::string FileSource::checkpoint() {
    m_state.shadow = m_shadow.prepare();
    m_state.digest = m_miner.map().digest();
    m_state.pastStates = m_pastStates.store();
    // The stored mtime only moves forward, so that a file that was overwritten a moment ago is still noticed.
    if (const FileStatus now = statusOf(m_feed.database()); !m_state.file || now.modified > m_state.file->modified) {
        m_state.file = now;
    }
    return m_state.encode();
}

/// SQLite's own writes give a file the present time, while a copy can bring an older one with it.
bool FileSource::fileWasReplaced() const {
    if (!m_state.file) {
        return false;
    }
    const FileStatus now = statusOf(m_file);
    return !now.sameFileAs(*m_state.file) || (now.modified < m_state.file->modified && now.modified != now.changed);
}

void FileSource::noteFile() {
    m_state.file = statusOf(m_feed.database());
    m_state.diskAddress = diskAddressOf(m_feed.database());
}

Source::Mined FileSource::mine(ChangeSink& sink) {
    Mined mined;
    bool acrossGap = false;
    if (m_taken.commits.empty() || (m_heldSteps && !m_taken.ends())) {
        CommitFeed::Taken taken = m_feed.take();
        acrossGap = taken.crossesGap;
        if (taken.restarts) {
            m_state.position = {};
            noteFile();
            mined.advanced = true;
        }
        m_taken.append(std::move(taken));
    }
    for (std::size_t bytes = 0; !m_taken.commits.empty() && bytes < bytesPerBatch && !mined.catchUp;
         m_taken.commits.pop_front()) {
        const WalCommit& first = m_taken.commits.front();
        const bool rewrite = m_seeded && !first.merged && RestoreEvidence::rewritesFile(m_shadow, first);
        if (mined.holdsBack = m_seeded && !acrossGap && first.doubt == Doubt::None && !mergeRebuildSteps();
            mined.holdsBack || m_taken.commits.empty()) {
            break;
        }
        const WalCommit& commit = m_taken.commits.front();
        if (!std::exchange(m_seeded, true)) {
            m_miner.load(&commit);
            noteFile();
        } else if (!rewrite && !commit.merged) {
            mineCommit(commit, sink, mined);
        } else if (bytes != 0) {
            break; // A restore may be held, and must not take the commits before it along.
        } else if (commit.merged) {
            mineMerged(commit, acrossGap, sink, mined);
        } else {
            mineRewrite(commit, sink, mined);
        }
        m_state.position = commit.position;
        m_pastStates.note(m_miner.map().digest(), commit.pageCount);
        mined.advanced = true;
        bytes += (commit.pages.size() + 1) * commit.pageSize;
    }
    if (mined.advanced) {
        m_encoding = m_shadow.image().encoding();
    }
    mined.more = !mined.holdsBack && (!m_taken.commits.empty() || m_taken.ends() || m_taken.obstacle);
    if (m_taken.commits.empty() && m_taken.lost && !mined.catchUp) {
        mined.cause = m_taken.lost;
    }
    if (!mined.more && m_context.lookIsAwaited && m_context.lookIsAwaited()) {
        m_feed.awaitCleanUp();
    }
    return mined;
}

/// Makes one commit of the steps of a rebuild that come next. Returns false where they are to wait for more.
bool FileSource::mergeRebuildSteps() {
    const auto now = Steady::now();
    const bool mayWait = !m_taken.ends() && m_context.lookIsAwaited && !m_context.lookIsAwaited();
    const bool unchanged = m_heldSteps && m_heldSteps->first == m_taken.commits.size();
    if (mayWait && unchanged && now - m_heldSteps->second < patienceForStep) {
        return false;
    }
    std::optional<RebuildSteps> steps = rebuildStepsIn(m_taken.commits, m_miner, m_shadow);
    if (steps && steps->awaitsMore && mayWait && !unchanged) {
        m_heldSteps = {m_taken.commits.size(), now};
        return false;
    }
    m_heldSteps.reset();
    if (steps && steps->awaitsMore && m_taken.miss != Follower::Miss::None && !m_taken.lost) {
        m_taken.commits.clear(); // The commits that were missed come as a difference, which has these steps too.
    } else if (steps) {
        m_taken.commits.erase(m_taken.commits.begin(),
                              m_taken.commits.begin() + static_cast<std::ptrdiff_t>(steps->count));
        m_taken.commits.push_front(std::move(steps->merged));
    }
    return true;
}

void FileSource::mineCommit(const WalCommit& commit, ChangeSink& sink, Mined& mined) {
    const auto tagRows = [&] { return TagLossDetector::rowsIfWritten(m_shadow, m_miner.schema(), commit); };
    const std::optional<std::uint32_t> before = tagRows();
    RecentChanges::Recorder recorder(m_state.recent, sink);
    mined.mixed = m_miner.mine(commit, recorder).mixed || mined.mixed;
    if (const std::optional<std::uint32_t> after = before ? tagRows() : std::nullopt; after && *after <= *before) {
        m_state.reusesTagRows = true;
    }
}

/// A restore by the backup API is a commit like any other. It counts as a catch-up, so that it can be held.
void FileSource::mineRewrite(const WalCommit& commit, ChangeSink& sink, Mined& mined) {
    const auto isAsItWas = [&](const auto& written) {
        const auto& [number, image] = written;
        return m_miner.map().owned(number) &&
               std::memcmp(m_shadow.page(number).get(), image.load(commit.pageSize).get(), commit.pageSize) == 0;
    };
    const bool keptPage = commit.pageSize == m_shadow.pageSize() && std::ranges::any_of(commit.pages, isAsItWas);
    RecentChanges::Recorder recorder(m_state.recent, sink);
    RestoreEvidence evidence(m_shadow.image(), m_miner.schema(), m_state.recent, recorder);
    const Miner::Outcome outcome = m_miner.mine(commit, evidence);
    mined.mixed = outcome.mixed;
    const DatabaseImage after = m_shadow.image();
    if (evidence.commitWentBack(after, keptPage || m_pastStates.find(m_miner.map().digest(), after.pageCount()).once)) {
        mined.catchUp = true;
        mined.cause = GapCause::Restored;
        mined.droppedRows = outcome.droppedRows;
    }
}

bool FileSource::equalsShadow(const WalCommit& file) {
    return std::ranges::none_of(file.pages,
                                [&](const auto& differing) { return m_miner.map().owned(differing.first); }) &&
           file.pageCount == m_shadow.image().pageCount();
}

/// While the file is watched, such a commit is routine. It counts as a catch-up only where it may have to be held.
void FileSource::mineMerged(const WalCommit& net, bool acrossGap, ChangeSink& sink, Mined& mined) {
    const TagLossDetector tags(m_shadow.image(), m_miner.schema(), m_miner.map(), net);
    RecentChanges::Recorder recorder(m_state.recent, sink);
    RestoreEvidence evidence(m_shadow.image(), m_miner.schema(), m_state.recent, recorder);
    const Miner::Outcome outcome = m_miner.mine(net, evidence, true);
    const DatabaseImage after = m_shadow.image();
    mined.droppedRows = outcome.droppedRows;
    mined.mixed = outcome.mixed;
    mined.tagsLost = tags.mayHideTag(after, m_miner.schema(), evidence.deletedRows(), m_state.reusesTagRows);
    const bool mayBeOtherFile = acrossGap || net.doubt != Doubt::None;
    // An application that dies with no journal on disk leaves a part of its transaction, and the counter as it was.
    const bool uncounted = net.doubt >= Doubt::Unjournalled && evidence.commitsUntil(after) == 0;
    if (mayBeOtherFile && (uncounted || fileWasReplaced() ||
                           (m_state.diskAddress != 0 && m_state.diskAddress != diskAddressOf(m_feed.database())))) {
        mined.cause = GapCause::Replaced;
    } else if ((acrossGap || net.doubt == Doubt::Foreign || !evidence.onlyWentOn(after, net.doubt != Doubt::None)) &&
               evidence.gapWentBack(after, m_pastStates.find(m_miner.map().digest(), after.pageCount()),
                                    m_state.diskAddress == 0)) {
        mined.cause = GapCause::Restored;
    }
    mined.routine = !acrossGap && !mined.cause;
    mined.catchUp = !mined.routine || mined.tagsLost;
    if (mayBeOtherFile) {
        noteFile();
    }
}

Source::Copier FileSource::minedSnapshot() {
    return [view = m_shadow.view(), schema = m_miner.schema(), owned = m_miner.map().ownedCount()](
               auto&&... arguments) { copyTables(view->image(), schema, owned, arguments...); };
}

std::vector<std::string> FileSource::copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                          const CopyObserver& observer) {
    return copyTables(m_shadow.image(), m_miner.schema(), m_miner.map().ownedCount(), tables, sink, observer);
}

std::vector<SchemaObject> FileSource::definitions() const {
    const Schema& schema = m_miner.latestSchema();
    std::vector<SchemaObject> objects =
        mapEach(schema.tableOrder, [&](const std::string& name) { return schema.tables.at(name).layout->object; });
    std::ranges::copy_if(schema.others, std::back_inserter(objects),
                         [](const SchemaObject& object) { return object.type != ObjectType::Index; });
    return objects;
}

bool FileSource::peek(const std::string& table, const RowVisitor& visit, std::optional<std::uint64_t> /*limit*/) {
    const auto stored = m_miner.schema().tables.find(table);
    if (stored == m_miner.schema().tables.end()) {
        return true;
    }
    const TableLayout& layout = *stored->second.layout;
    const DatabaseImage image = m_shadow.image();
    RowReader reader(image, layout.fields);
    Row row;
    forEachRow(image, stored->second.root, [&](const TreeCell& cell) {
        m_context.checkInterrupt();
        reader.read(cell, row);
        visit(layout.shape, row);
    });
    return true;
}

std::string FileSource::encoding() const {
    constexpr std::array names{"UTF-8", "UTF-16le", "UTF-16be"};
    return names.at(static_cast<std::size_t>(m_encoding));
}

} // namespace redoweave::sqlite
