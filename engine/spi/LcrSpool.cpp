#include "engine/spi/LcrSpool.h"

#include "engine/model/ChunkReader.h"

#include <utility>

namespace redoweave {

LcrSpool::LcrSpool(std::filesystem::path folder)
    : m_folder(std::move(folder)), m_writer({}, [this](ChunkPtr chunk) { keep(std::move(chunk)); }) {
    m_writer.begin({});
}

void LcrSpool::keep(ChunkPtr chunk) {
    if (const ChunkPtr earlier = std::exchange(m_last, std::move(chunk))) {
        (m_file ? *m_file : m_file.emplace(File::temporary(m_folder))).write(m_fileSize, earlier->bytes());
        m_fileSize += m_sizes.emplace_back(earlier->bytes().size());
    }
}

void LcrSpool::drain(ChangeSink& sink) {
    m_writer.end();
    m_writer.flush();
    std::uint64_t offset = 0;
    for (const std::size_t size : std::exchange(m_sizes, {})) {
        std::string bytes(size, '\0');
        offset += m_file->read(offset, bytes);
        addAll(Chunk(std::move(bytes), m_folder.string()), sink);
    }
    if (const ChunkPtr last = std::exchange(m_last, nullptr)) {
        addAll(*last, sink);
    }
    m_fileSize = 0;
    m_empty = true;
    m_writer.begin({});
}

} // namespace redoweave
