#include "engine/backends/sqlite/pages/ShadowView.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Storage.h"

namespace redoweave::sqlite {

ShadowView::ShadowView(const std::filesystem::path& file, std::uint32_t pageSize, PageNumber pageCount,
                       PageImages pending)
    : m_file(file, File::Mode::Read), m_pageSize(pageSize), m_pageCount(pageCount), m_spool(file.parent_path()),
      m_kept(std::move(pending)) {}

DatabaseImage ShadowView::image() {
    if (m_pageCount == 0) {
        return {};
    }
    return {[this](PageNumber number) { return page(number); }, m_pageSize, m_pageCount,
            [this](PageNumber) { return notices::dataDamaged(m_file.path()); }};
}

/// The file may be shorter than the database, where that ends in zeros.
std::string ShadowView::stored(PageNumber number) const {
    std::string bytes(m_pageSize, '\0');
    std::ignore = m_file.read(std::uint64_t{number - 1} * m_pageSize, bytes);
    return bytes;
}

Page ShadowView::page(PageNumber number) {
    const std::scoped_lock lock(m_mutex);
    if (m_abandoned) {
        throw Error(notices::comparisonLostCapture());
    }
    if (const auto kept = m_kept.find(number); kept != m_kept.end()) {
        return kept->second.load(m_pageSize);
    }
    const auto bytes = std::make_shared<std::string>(stored(number));
    return {bytes, bytes->data()};
}

void ShadowView::keep(std::span<const PageNumber> numbers) {
    const std::scoped_lock lock(m_mutex);
    try {
        for (const PageNumber number : numbers) {
            if (!m_abandoned && number <= m_pageCount && !m_kept.contains(number)) {
                m_kept[number] = {m_spool.keep(stored(number))};
            }
        }
    } catch (const std::exception&) {
        m_abandoned = true;
        m_kept.clear();
    }
}

void ShadowView::abandon() {
    const std::scoped_lock lock(m_mutex);
    m_abandoned = true;
    m_kept.clear();
}

} // namespace redoweave::sqlite
