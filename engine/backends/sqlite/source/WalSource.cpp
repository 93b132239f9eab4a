#include "engine/backends/sqlite/source/WalSource.h"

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
constexpr std::size_t bytesPerScan = 1U << 20U;
/// How long the steps of a rebuild wait for the next one.
constexpr Duration patienceForStep = 3s;

} // namespace

WalSource::WalSource(std::filesystem::path file, bool switchToWal, SourceContext context)
    : m_file(std::move(file)), m_switchToWal(switchToWal), m_context(std::move(context)),
      m_seeded(!m_context.checkpoint.empty()),
      m_state(m_seeded ? CaptureCheckpoint::decode(m_context.checkpoint, m_context.folder.string())
                       : CaptureCheckpoint()),
      m_shadow(m_context.folder, m_seeded ? std::optional(m_state.shadow) : std::nullopt),
      m_miner(m_shadow, m_file.string(), m_context.checkInterrupt, m_context.appliedChanges) {
    attach(m_seeded && !fileWasReplaced()); // First, so that the log is kept while the shadow is read.
    if (m_seeded) {
        m_miner.load(nullptr);
        if (m_miner.map().digest() != m_state.digest) {
            throw Error(notices::dataDamaged(m_shadow.path()));
        }
        m_pastStates.note(m_state.digest, m_shadow.image().pageCount());
        if (!m_gap) {
            noteFile();
        }
        m_encoding = m_shadow.image().encoding();
    }
}

std::string WalSource::checkpoint() {
    m_state.shadow = m_shadow.prepare();
    m_state.digest = m_miner.map().digest();
    m_state.pastStates = m_pastStates.store();
    // The stored mtime only moves forward, so that a file that was overwritten a moment ago is still noticed.
    if (const FileStatus now = statusOf(m_tailer->database()); !m_state.file || now.modified > m_state.file->modified) {
        m_state.file = now;
    }
    return m_state.encode();
}

/// SQLite's own writes give a file the present time, while a copy can bring an older one with it.
bool WalSource::fileWasReplaced() const {
    if (!m_state.file) {
        return false;
    }
    const FileStatus now = statusOf(m_file);
    return !now.sameFileAs(*m_state.file) || (now.modified < m_state.file->modified && now.modified != now.changed);
}

void WalSource::noteFile() {
    m_state.file = statusOf(m_tailer->database());
    m_state.diskAddress = diskAddressOf(m_tailer->database());
}

void WalSource::attach(bool mayResume) {
    m_tailer.emplace(m_file, m_switchToWal, mayResume ? std::optional(m_state.position) : std::nullopt,
                     m_context.folder, m_context.clock, m_context.wake);
    m_gap = !m_tailer->resumed();
    m_taken = {};
    m_heldSteps.reset();
}

Source::Mined WalSource::mine(ChangeSink& sink) {
    if (m_taken.commits.empty() && m_taken.lost) {
        if (m_taken.failure) {
            std::rethrow_exception(m_taken.failure);
        }
        attach(!isSuspect(*m_taken.lost));
    }
    Mined mined;
    if (m_gap) {
        WalCommit file = scanFile();
        if (!m_seeded || !m_tailer->fileIsUnchanged() || !equalsShadow(file)) {
            return catchUp(std::move(file), sink);
        }
        m_gap = false; // Nothing was missed: the log goes on from the shadow's state.
        m_state.position = {};
        noteFile();
        mined.advanced = true;
    }
    if (m_taken.commits.empty()) {
        m_taken = m_tailer->take();
    } else if (m_heldSteps) {
        WalTailer::Taken more = m_tailer->take();
        std::ranges::move(more.commits, std::back_inserter(m_taken.commits));
        m_taken = {std::move(m_taken.commits), more.lost, more.failure};
    }
    for (std::size_t bytes = 0; !m_taken.commits.empty() && bytes < bytesPerBatch && !mined.catchUp;
         m_taken.commits.pop_front()) {
        const bool rewrite = RestoreEvidence::rewritesFile(m_shadow, m_taken.commits.front());
        if (mined.holdsBack = !mergeRebuildSteps(); mined.holdsBack) {
            break;
        }
        const WalCommit& commit = m_taken.commits.front();
        if (!rewrite) {
            mineCommit(commit, sink, mined);
        } else if (bytes == 0) {
            mineRewrite(commit, sink, mined);
        } else {
            break; // A restore may be held, and must not take the commits before it along.
        }
        m_state.position = commit.position;
        m_pastStates.note(m_miner.map().digest(), commit.pageCount);
        mined.advanced = true;
        bytes += commit.pages.size() * commit.pageSize;
    }
    if (mined.advanced) {
        m_encoding = m_shadow.image().encoding();
    }
    mined.more = !mined.holdsBack && (!m_taken.commits.empty() || m_taken.lost);
    if (m_taken.commits.empty() && m_taken.lost && !mined.catchUp) {
        mined.cause = m_taken.lost;
    }
    if (!mined.more && m_context.lookIsAwaited && m_context.lookIsAwaited()) {
        m_tailer->awaitCleanUp();
    }
    return mined;
}

/// Makes one commit of the steps of a rebuild that come next. Returns false where they are to wait for more.
bool WalSource::mergeRebuildSteps() {
    const auto now = Steady::now();
    const bool mayWait = !m_taken.lost && m_context.lookIsAwaited && !m_context.lookIsAwaited();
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
    if (steps) {
        m_taken.commits.erase(m_taken.commits.begin(),
                              m_taken.commits.begin() + static_cast<std::ptrdiff_t>(steps->count));
        m_taken.commits.push_front(std::move(steps->merged));
    }
    return true;
}

void WalSource::mineCommit(const WalCommit& commit, ChangeSink& sink, Mined& mined) {
    const auto tagRows = [&] { return TagLossDetector::rowsIfWritten(m_shadow, m_miner.schema(), commit); };
    const std::optional<std::uint32_t> before = tagRows();
    RecentChanges::Recorder recorder(m_state.recent, sink);
    mined.mixed = m_miner.mine(commit, recorder).mixed || mined.mixed;
    if (const std::optional<std::uint32_t> after = before ? tagRows() : std::nullopt; after && *after <= *before) {
        m_state.reusesTagRows = true;
    }
}

/// A restore by the backup API is a commit like any other. It counts as a catch-up, so that it can be held.
void WalSource::mineRewrite(const WalCommit& commit, ChangeSink& sink, Mined& mined) {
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

bool WalSource::equalsShadow(const WalCommit& file) {
    return std::ranges::none_of(file.pages,
                                [&](const auto& differing) { return m_miner.map().owned(differing.first); }) &&
           file.pageCount == m_shadow.image().pageCount();
}

/// The database file is read while checkpoints may be changing it. That is sound: whatever they write comes from a
/// frame that the tailer has copied, and all those frames are laid on top.
Source::Mined WalSource::catchUp(WalCommit net, ChangeSink& sink) {
    WalTailer::Taken since = m_tailer->take();
    if (since.failure) {
        std::rethrow_exception(since.failure);
    }
    if (since.lost) {
        throw Error(notices::logUnreadable(m_file));
    }
    for (; !since.commits.empty(); since.commits.pop_front()) {
        net.merge(since.commits.front());
    }
    net.time = m_context.clock.now();
    Mined mined{.advanced = true, .catchUp = m_seeded};
    if (m_seeded) {
        const TagLossDetector tags(m_shadow.image(), m_miner.schema(), m_miner.map(), net);
        RecentChanges::Recorder recorder(m_state.recent, sink);
        RestoreEvidence evidence(m_shadow.image(), m_miner.schema(), m_state.recent, recorder);
        const Miner::Outcome outcome = m_miner.mine(net, evidence, true);
        const DatabaseImage after = m_shadow.image();
        mined.droppedRows = outcome.droppedRows;
        mined.mixed = outcome.mixed;
        mined.tagsLost = tags.mayHideTag(after, m_miner.schema(), evidence.deletedRows(), m_state.reusesTagRows);
        if (fileWasReplaced() ||
            (m_state.diskAddress != 0 && m_state.diskAddress != diskAddressOf(m_tailer->database()))) {
            mined.cause = GapCause::Replaced;
        } else if (evidence.gapWentBack(after, m_pastStates.find(m_miner.map().digest(), after.pageCount()),
                                        m_state.diskAddress == 0)) {
            mined.cause = GapCause::Restored;
        }
    } else {
        m_miner.load(&net);
    }
    m_seeded = true;
    m_state.position = net.position;
    noteFile();
    m_pastStates.note(m_miner.map().digest(), m_shadow.image().pageCount());
    m_encoding = m_shadow.image().encoding();
    m_gap = false;
    return mined;
}

/// The pages of the database file that differ from the shadow. At the first start they go straight into it.
WalCommit WalSource::scanFile() {
    const File& database = m_tailer->database();
    std::string bytes(fileHeaderSize, '\0');
    if (database.read(0, bytes) != bytes.size() || !isPageSize(pageSizeIn(bytes.data()))) {
        throw Error(notices::pageDamaged(m_file, 1));
    }
    WalCommit commit{.pageSize = pageSizeIn(bytes.data())};
    if (!m_seeded) {
        m_shadow.resize(commit.pageSize, 0);
    }
    Spool spool(m_context.folder);
    std::string known(bytesPerScan, '\0');
    for (std::uint64_t offset = 0; offset == 0 || bytes.size() == bytesPerScan; offset += bytesPerScan) {
        m_context.checkInterrupt();
        bytes.resize(bytesPerScan);
        bytes.resize(database.read(offset, bytes) / commit.pageSize * commit.pageSize);
        const PageNumber first = commit.pageCount + 1;
        commit.pageCount += static_cast<PageNumber>(bytes.size() / commit.pageSize);
        if (!m_seeded) {
            m_shadow.seed(offset, bytes);
            continue;
        }
        m_shadow.readRaw(offset, known);
        std::string differing;
        std::vector<PageNumber> numbers;
        for (std::size_t at = 0; at < bytes.size(); at += commit.pageSize) {
            if (commit.pageSize != m_shadow.pageSize() ||
                bytes.compare(at, commit.pageSize, known, at, commit.pageSize) != 0) {
                differing.append(bytes, at, commit.pageSize);
                numbers.push_back(first + static_cast<PageNumber>(at / commit.pageSize));
            }
        }
        const std::shared_ptr<const SpoolBlock> block = spool.keep(std::move(differing));
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            commit.pages[numbers[i]] = {block, i * commit.pageSize};
        }
    }
    return commit;
}

Source::Copier WalSource::minedSnapshot() {
    return [view = m_shadow.view(), schema = m_miner.schema(), owned = m_miner.map().ownedCount()](
               auto&&... arguments) { copyTables(view->image(), schema, owned, arguments...); };
}

std::vector<std::string> WalSource::copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                         const CopyObserver& observer) {
    return copyTables(m_shadow.image(), m_miner.schema(), m_miner.map().ownedCount(), tables, sink, observer);
}

std::vector<SchemaObject> WalSource::definitions() const {
    const Schema& schema = m_miner.latestSchema();
    std::vector<SchemaObject> objects =
        mapEach(schema.tableOrder, [&](const std::string& name) { return schema.tables.at(name).layout->object; });
    std::ranges::copy_if(schema.others, std::back_inserter(objects),
                         [](const SchemaObject& object) { return object.type != ObjectType::Index; });
    return objects;
}

bool WalSource::peek(const std::string& table, const RowVisitor& visit, std::optional<std::uint64_t> /*limit*/) {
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

std::string WalSource::encoding() const {
    constexpr std::array names{"UTF-8", "UTF-16le", "UTF-16be"};
    return names.at(static_cast<std::size_t>(m_encoding));
}

} // namespace redoweave::sqlite
