#include "engine/backends/sqlite/source/PageScanner.h"

#include <algorithm>
#include <cstring>

namespace redoweave::sqlite {
namespace {

/// Two such buffers fit a processor's cache.
constexpr std::size_t bytesPerRead = 128U << 10U;

} // namespace

PageScanner::PageScanner(const File& database, Shadow& shadow, std::uint32_t pageSize,
                         const std::set<PageNumber>& always, const std::function<void()>& checkInterrupt)
    : m_database(database), m_shadow(shadow), m_always(always), m_checkInterrupt(checkInterrupt),
      m_spool(shadow.path().parent_path()), m_commit{.pageSize = pageSize, .scanned = true} {}

void PageScanner::read(PageNumber first, std::optional<PageNumber> count) {
    const std::size_t size = m_commit.pageSize;
    for (std::size_t left = count.value_or(UINT32_MAX); left > 0;) {
        m_checkInterrupt();
        const std::uint64_t offset = std::uint64_t{first - 1} * size;
        const std::size_t wanted = std::min(left, bytesPerRead / size);
        m_read.resize(wanted * size);
        m_known.resize(wanted * size);
        const std::size_t pages = m_database.read(offset, m_read) / size;
        m_shadow.readRaw(offset, m_known);
        std::string differing;
        std::vector<PageNumber> numbers;
        for (std::size_t i = 0; i < pages; ++i, ++first) {
            if (size != m_shadow.pageSize() || std::memcmp(&m_read[i * size], &m_known[i * size], size) != 0 ||
                m_always.contains(first)) {
                differing.append(m_read, i * size, size);
                numbers.push_back(first);
            } else {
                m_commit.pages.erase(first);
            }
        }
        const std::shared_ptr<const SpoolBlock> block = numbers.empty() ? nullptr : m_spool.keep(std::move(differing));
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            m_commit.pages[numbers[i]] = {block, i * size};
        }
        left = pages < wanted ? 0 : left - pages;
    }
}

void PageScanner::read(const std::set<PageNumber>& pages) {
    for (auto next = pages.upper_bound(0); next != pages.end();) {
        const PageNumber first = *next;
        PageNumber count = 0;
        for (; next != pages.end() && *next == first + count; ++next) {
            ++count;
        }
        read(first, count);
    }
}

WalCommit PageScanner::commit(PageNumber pageCount) && {
    std::erase_if(m_commit.pages, [&](const auto& page) { return page.first > pageCount; });
    m_commit.pageCount = pageCount;
    return std::move(m_commit);
}

void PageScanner::seed(const File& database, Shadow& shadow, std::uint32_t pageSize,
                       const std::function<void()>& checkInterrupt) {
    shadow.resize(pageSize, 0);
    std::string bytes(8 * bytesPerRead, '\0');
    for (std::uint64_t offset = 0; offset < database.size(); offset += bytes.size()) {
        checkInterrupt();
        shadow.seed(offset, {bytes.data(), database.read(offset, bytes)});
    }
}

} // namespace redoweave::sqlite
