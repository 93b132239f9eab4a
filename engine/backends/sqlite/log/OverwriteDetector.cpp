#include "engine/backends/sqlite/log/OverwriteDetector.h"

#include "engine/base/Bytes.h"

#include <algorithm>
#include <set>

namespace redoweave::sqlite {

void OverwriteDetector::note(const WalIndex& index) {
    const std::pair checkpoint(index.salt, index.checkpointing);
    if (index.checkpointing != index.checkpointed || (index.checkpointing != 0 && checkpoint != m_lastCheckpoint)) {
        m_lastCheckpoint = checkpoint;
        m_baseline.reset();
    }
}

void OverwriteDetector::expect(const WalPosition& position, PageNumber number, std::string_view page) {
    m_expected = {position, number, page.size(), hashOf(page)};
}

void OverwriteDetector::expectCheckpointed(const WalIndex& index) {
    // A checkpoint skips the pages that a later frame has, and those beyond the database's end.
    std::set<PageNumber> later;
    PageNumber end = UINT32_MAX;
    for (std::uint32_t frame = index.checkpointed != 0 ? index.lastFrame : 0; frame > 0; --frame) {
        const FrameHeader header = m_live->frameHeader(frame, index.pageSize);
        end = header.pageCount != 0 ? std::min(end, header.pageCount) : end;
        if (later.insert(header.page).second && frame <= index.checkpointed && header.page != 0 && header.page <= end) {
            std::string page(index.pageSize, '\0');
            page.resize(m_live->wal().read(frameOffset(frame, index.pageSize) + frameHeaderSize, page));
            expect({index.salt, index.checkpointed}, header.page, page);
            return;
        }
    }
}

void OverwriteDetector::adopt(const WalIndex& index) {
    m_lastCheckpoint = {index.salt, index.lastFrame};
    m_baseline = measure();
}

OverwriteDetector::Baseline OverwriteDetector::measure() const {
    constexpr std::uint64_t endSize = 32U << 10U;
    const FileStatus status = statusOf(m_live->database());
    std::string bytes(std::min(status.size, endSize), '\0');
    std::uint64_t hash = status.size;
    for (const std::uint64_t offset : {std::uint64_t{0}, status.size - bytes.size()}) {
        hash = hashOf({bytes.data(), m_live->database().read(offset, bytes)}, hash);
    }
    return {status, hash};
}

/// A backup that is copied right after a checkpoint would otherwise become the baseline.
bool OverwriteDetector::lacksExpectedPage(const WalIndex& index) const {
    if (!m_expected || (index.lastFrame != 0 && (index.salt != m_expected->position.salt ||
                                                 index.checkpointed != m_expected->position.frame))) {
        return false;
    }
    std::string page(m_expected->size, '\0');
    const std::size_t read = m_live->database().read(std::uint64_t{m_expected->page - 1} * page.size(), page);
    return hashOf({page.data(), read}) != m_expected->hash;
}

OverwriteDetector::Finding OverwriteDetector::check(bool justClosed) {
    const FileStatus status = statusOf(m_live->database());
    if (m_baseline && m_baseline->status.size == status.size && m_baseline->status.modified == status.modified) {
        return Finding::Nothing;
    }
    const std::optional<WalIndex> before = m_live->index();
    if (!before || before->checkpointing != before->checkpointed) {
        return Finding::Nothing;
    }
    note(*before);
    const Baseline now = measure();
    // A backup may equal the file, when all that came after it is still in the log. Unlike `touch`, a write leaves the
    // time of access behind.
    const bool written =
        !justClosed && now.status.modified == now.status.changed && now.status.accessed < now.status.modified;
    const bool overwritten =
        m_baseline ? m_baseline->sample != now.sample || (written && (m_excluding || !m_live->connected()))
                   : lacksExpectedPage(*before);
    const std::optional<WalIndex> after = m_live->index();
    if (!after || after->salt != before->salt || after->checkpointing != before->checkpointing) {
        return Finding::Nothing;
    }
    if (overwritten) {
        return Finding::Overwritten;
    }
    return std::exchange(m_baseline, now) ? Finding::Touched : Finding::Nothing;
}

} // namespace redoweave::sqlite
