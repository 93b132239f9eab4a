#include "engine/database/sqlite/source/WalSource.h"

#include "engine/database/sqlite/source/Copier.h"
#include "engine/support/Bytes.h"
#include "engine/support/Error.h"
#include "engine/support/notices/Replication.h"
#include "engine/support/notices/Storage.h"

namespace redoweave::sqlite {
namespace {

constexpr std::uint8_t checkpointFormat = 1;
constexpr std::size_t bytesPerBatch = 24U << 20U;
constexpr std::size_t bytesPerScan = 1U << 20U;

} // namespace

std::optional<WalSource::Checkpoint> WalSource::decode(const SourceContext& context) {
    if (context.checkpoint.empty()) {
        return std::nullopt;
    }
    ByteReader in = unseal(context.checkpoint, checkpointFormat, context.folder.string());
    const auto small = [&] { return static_cast<std::uint32_t>(in.number()); };
    return Checkpoint{{small(), small(), in.number(), in.number()}, {in.fixed(), small(), in.fixed()}, in.fixed()};
}

std::string WalSource::checkpoint() {
    const Shadow::Mark mark = m_shadow.prepare();
    ByteWriter out = beginSealed(checkpointFormat);
    out.number(mark.pageSize);
    out.number(mark.pageCount);
    out.number(mark.generation);
    out.number(mark.journalSize);
    out.fixed(m_position->salt);
    out.number(m_position->frame);
    out.fixed(m_position->checksum);
    out.fixed(m_miner.map().digest());
    return seal(std::move(out));
}

WalSource::WalSource(std::filesystem::path file, bool switchToWal, SourceContext context)
    : m_file(std::move(file)), m_switchToWal(switchToWal), m_context(std::move(context)),
      m_recovered(decode(m_context)),
      m_shadow(m_context.folder, m_recovered ? std::optional(m_recovered->shadow) : std::nullopt),
      m_miner(m_shadow, m_file.string(), m_context.checkInterrupt, m_context.appliedChanges) {
    if (m_recovered) {
        m_position = m_recovered->position;
    }
    attach(); // First, so that the log is kept while the shadow is read.
    if (m_recovered) {
        m_miner.load(nullptr);
        if (m_miner.map().digest() != m_recovered->digest) {
            throw Error(notices::dataDamaged(m_shadow.path()));
        }
        m_encoding = m_shadow.image().encoding();
    }
}

void WalSource::attach() {
    m_gate.emplace(m_file, m_switchToWal, m_position, m_context.folder, m_context.clock, m_context.wake);
    m_gap = !m_gate->resumed();
    m_taken = {};
}

Source::Mined WalSource::mine(ChangeSink& sink) {
    if (m_taken.commits.empty() && m_taken.lost) {
        attach();
    }
    if (m_gap) {
        return catchUp(sink);
    }
    if (m_taken.commits.empty()) {
        m_taken = m_gate->take();
    }
    Mined mined{.advanced = !m_taken.commits.empty()};
    for (std::size_t bytes = 0; !m_taken.commits.empty() && bytes < bytesPerBatch; m_taken.commits.pop_front()) {
        const Commit& commit = m_taken.commits.front();
        mined.mixed = m_miner.mine(commit, sink).mixed || mined.mixed;
        m_position = commit.position;
        bytes += commit.pages.size() * commit.pageSize;
    }
    if (mined.advanced) {
        m_encoding = m_shadow.image().encoding();
    }
    mined.more = !m_taken.commits.empty() || m_taken.lost;
    return mined;
}

/// The database file is read while checkpoints may be changing it. That is sound: whatever they write comes from a
/// frame that the gate has copied, and all those frames are laid on top.
Source::Mined WalSource::catchUp(ChangeSink& sink) {
    Commit net = scanFile();
    Gate::Taken since = m_gate->take();
    if (since.lost) {
        throw Error(notices::logUnreadable(m_file));
    }
    for (; !since.commits.empty(); since.commits.pop_front()) {
        Commit& commit = since.commits.front();
        for (auto& [number, image] : commit.pages) {
            net.pages[number] = std::move(image);
        }
        net.pageCount = commit.pageCount;
        net.position = commit.position;
    }
    net.time = m_context.clock.now();
    Mined mined{.advanced = true, .catchUp = m_position.has_value()};
    if (mined.catchUp) {
        const Miner::Outcome outcome = m_miner.mine(net, sink, true);
        mined.droppedRows = outcome.droppedRows;
        mined.mixed = outcome.mixed;
    } else {
        m_miner.load(&net);
    }
    m_position = net.position;
    m_encoding = m_shadow.image().encoding();
    m_gap = false;
    return mined;
}

/// The pages of the database file that differ from the shadow. At the first start they go straight into it.
Commit WalSource::scanFile() {
    const File& database = m_gate->database();
    std::string bytes(fileHeaderSize, '\0');
    if (database.read(0, bytes) != bytes.size() || !isPageSize(pageSizeIn(bytes.data()))) {
        throw Error(notices::pageDamaged(m_file, 1));
    }
    Commit commit{.pageSize = pageSizeIn(bytes.data())};
    if (!m_position) {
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
        if (!m_position) {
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
        const std::shared_ptr<const Block> block = spool.keep(std::move(differing));
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            commit.pages[numbers[i]] = {block, i * commit.pageSize};
        }
    }
    return commit;
}

std::vector<std::string> WalSource::copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                         const CopyObserver& observer) {
    return copyTables(m_shadow.image(), m_miner.schema(), m_miner.map().ownedCount(), tables, sink, observer);
}

std::string WalSource::encoding() const {
    constexpr std::array names{"UTF-8", "UTF-16le", "UTF-16be"};
    return names.at(static_cast<std::size_t>(m_encoding));
}

} // namespace redoweave::sqlite
