#include "engine/backends/sqlite/log/WalCommit.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Storage.h"

namespace redoweave::sqlite {
namespace {

constexpr std::uint64_t memoryLimit = 48U << 20U;
constexpr std::uint64_t fileLimit = 64U << 20U;

} // namespace

void WalCommit::merge(const WalCommit& next) {
    for (const auto& [number, image] : next.pages) {
        pages[number] = image;
    }
    pageSize = next.pageSize;
    pageCount = next.pageCount;
    scanned = scanned || next.scanned;
    merged = merged || next.merged;
    doubt = std::max(doubt, next.doubt);
    position = next.position;
    time = next.time;
}

Page PageImage::load(std::size_t pageSize) const {
    if (!block->file) {
        return {block, &block->bytes[offset]};
    }
    const auto bytes = std::make_shared<std::string>(pageSize, '\0');
    if (block->file->read(block->offset + offset, *bytes) != pageSize) {
        throw Error(notices::dataDamaged(block->file->path()));
    }
    return {bytes, bytes->data()};
}

std::shared_ptr<const SpoolBlock> Spool::metered(SpoolBlock block, std::size_t size, const Meter& meter) {
    *meter += size;
    return {new SpoolBlock(std::move(block)), [meter, size](const SpoolBlock* dead) {
                *meter -= size;
                delete dead;
            }};
}

std::shared_ptr<const SpoolBlock> Spool::keep(std::string bytes) {
    if (const std::size_t size = bytes.capacity(); *m_inMemory + size <= memoryLimit) {
        return metered({std::move(bytes)}, size, m_inMemory);
    }
    // A file goes when its last block does, so files are kept small.
    std::shared_ptr<File> file = m_fileSize < fileLimit ? m_file.lock() : nullptr;
    if (!file) {
        file = std::make_shared<File>(File::temporary(m_folder));
        m_file = file;
        m_fileSize = 0;
    }
    file->write(m_fileSize, bytes);
    m_fileSize += bytes.size();
    return metered({{}, file, m_fileSize - bytes.size()}, bytes.size(), m_onDisk);
}

} // namespace redoweave::sqlite
