#include "engine/backends/sqlite/pages/DatabaseImage.h"

#include "engine/backends/sqlite/log/WalFormat.h"
#include "engine/base/Error.h"

namespace redoweave::sqlite {

DatabaseImage::DatabaseImage(std::function<Page(PageNumber)> read, std::uint32_t pageSize, PageNumber pageCount,
                             std::function<Notice(PageNumber)> damage)
    : m_read(std::move(read)), m_damage(std::move(damage)), m_pageSize(pageSize), m_pageCount(pageCount) {
    if (!isPageSize(pageSize)) {
        damaged(1);
    }
    const Page first = page(1);
    const char* header = first.get();
    m_usableSize = pageSize - static_cast<std::uint8_t>(header[20]);
    const std::uint32_t encoding = bigEndian32(header + 56); // 0 until the first table is created.
    if (pageSizeIn(header) != pageSize || m_usableSize < 480 || encoding > 3) {
        damaged(1);
    }
    m_encoding = static_cast<Encoding>(encoding == 0 ? 0 : encoding - 1);
    m_userVersion = static_cast<std::int32_t>(bigEndian32(header + 60));
    m_applicationId = static_cast<std::int32_t>(bigEndian32(header + 68));
    m_sqliteVersion = bigEndian32(header + 96);
}

Page DatabaseImage::page(PageNumber number) const {
    if (number == 0 || number > m_pageCount) {
        damaged(number);
    }
    return m_read(number);
}

void DatabaseImage::damaged(PageNumber number) const {
    throw Error(m_damage(number));
}

std::uint32_t pageSizeIn(const char* header) {
    const std::uint32_t size = bigEndian16(header + 16);
    return size == 1 ? 65536 : size;
}

} // namespace redoweave::sqlite
