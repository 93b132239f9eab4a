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
    pageCount = next.pageCount;
    position = next.position;
    time = next.time;
}

SpoolBlock::SpoolBlock(std::string bytes, Meter meter)
    : m_bytes(std::move(bytes)), m_size(m_bytes.capacity()), m_meter(std::move(meter)) {
    *m_meter += m_size;
}

SpoolBlock::SpoolBlock(std::shared_ptr<const File> file, std::uint64_t offset, std::size_t size, Meter meter)
    : m_file(std::move(file)), m_offset(offset), m_size(size), m_meter(std::move(meter)) {
    *m_meter += m_size;
}

SpoolBlock::~SpoolBlock() {
    *m_meter -= m_size;
}

Page SpoolBlock::page(const std::shared_ptr<const SpoolBlock>& block, std::size_t offset, std::size_t size) {
    if (!block->m_file) {
        return {block, &block->m_bytes[offset]};
    }
    const auto bytes = std::make_shared<std::string>(size, '\0');
    if (block->m_file->read(block->m_offset + offset, *bytes) != size) {
        throw Error(notices::dataDamaged(block->m_file->path()));
    }
    return {bytes, bytes->data()};
}

std::shared_ptr<const SpoolBlock> Spool::keep(std::string bytes) {
    if (*m_inMemory + bytes.capacity() <= memoryLimit) {
        return std::make_shared<SpoolBlock>(std::move(bytes), m_inMemory);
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
    return std::make_shared<SpoolBlock>(file, m_fileSize - bytes.size(), bytes.size(), m_onDisk);
}

} // namespace redoweave::sqlite
