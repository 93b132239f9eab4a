#include "engine/backends/sqlite/pages/TreePage.h"

namespace redoweave::sqlite {
namespace {

constexpr std::uint8_t indexInterior = 2;
constexpr std::uint8_t tableInterior = 5;
constexpr std::uint8_t indexLeaf = 10;
constexpr std::uint8_t tableLeaf = 13;

/// How much of a record of `size` bytes SQLite keeps in the cell.
std::uint64_t localSize(std::uint64_t size, std::uint32_t usable, bool rowids) {
    const std::uint64_t most = rowids ? usable - 35 : (usable - 12) * 64 / 255 - 23;
    if (size <= most) {
        return size;
    }
    const std::uint64_t least = (usable - 12) * 32 / 255 - 23;
    const std::uint64_t fitted = least + (size - least) % (usable - 4);
    return fitted <= most ? fitted : least;
}

/// Goes on while `visit` returns true, and returns whether it came to the end.
template <typename Visit>
bool visitTree(const DatabaseImage& image, PageNumber number, int depth, PageNumber& budget, const KeyRange& rowids,
               const Visit& visit) {
    if (depth > maxTreeDepth || budget-- == 0) { // More visits than pages means a cycle.
        image.damaged(number);
    }
    const TreePage page(image, number);
    const bool whole = rowids.isWhole() || !page.hasRowids();
    for (std::uint32_t i = 0; i < std::max(page.childCount(), page.rowCount()); ++i) {
        if (i < page.childCount()) {
            if (!whole && rowids.to && i > 0 && page.boundOf(i - 1) >= *rowids.to) {
                return true;
            }
            if ((whole || !rowids.from || i + 1 == page.childCount() || page.boundOf(i) >= *rowids.from) &&
                !visitTree(image, page.child(i), depth + 1, budget, rowids, visit)) {
                return false;
            }
        }
        if (i < page.rowCount()) {
            if (const TreeCell cell = page.row(i);
                (whole || rowids.holds(Value::ofInteger(cell.rowid))) && !visit(cell)) {
                return false;
            }
        }
    }
    return true;
}

} // namespace

TreePage::TreePage(const DatabaseImage& image, PageNumber number)
    : m_image(&image), m_number(number), m_page(image.page(number)),
      m_header(m_page.get() + (number == 1 ? fileHeaderSize : 0)), m_cellCount(bigEndian16(m_header + 3)) {
    const auto type = static_cast<std::uint8_t>(*m_header);
    m_leaf = type == tableLeaf || type == indexLeaf;
    m_rowids = type == tableLeaf || type == tableInterior;
    m_pointers = m_header + (m_leaf ? 8 : 12);
    const auto pointersEnd = static_cast<std::size_t>(m_pointers - m_page.get()) + std::size_t{2} * m_cellCount;
    if ((!m_leaf && !m_rowids && type != indexInterior) || pointersEnd > image.usableSize()) {
        image.damaged(number);
    }
}

/// The bytes from a cell to the end of the page: four at least.
std::string_view TreePage::fromCell(std::uint32_t index) const {
    const std::uint32_t offset = bigEndian16(m_pointers + std::size_t{2} * index);
    if (offset + 4 > m_image->usableSize() || m_page.get() + offset < m_pointers + std::size_t{2} * m_cellCount) {
        m_image->damaged(m_number);
    }
    return {m_page.get() + offset, m_image->usableSize() - offset};
}

PageNumber TreePage::child(std::uint32_t index) const {
    const PageNumber child = bigEndian32(index == m_cellCount ? m_header + 8 : fromCell(index).data());
    if (child < 2 || child > m_image->pageCount()) {
        m_image->damaged(m_number);
    }
    return child;
}

std::int64_t TreePage::boundOf(std::uint32_t child) const {
    std::string_view rest = fromCell(child).substr(4);
    std::uint64_t rowid = 0;
    if (!takeVarint(rest, rowid)) {
        m_image->damaged(m_number);
    }
    return static_cast<std::int64_t>(rowid);
}

TreeCell TreePage::row(std::uint32_t index) const {
    std::string_view rest = fromCell(index).substr(m_leaf ? 0 : 4);
    TreeCell cell{m_number};
    std::uint64_t rowid = 0;
    if (!takeVarint(rest, cell.size) || (m_rowids && !takeVarint(rest, rowid))) {
        m_image->damaged(m_number);
    }
    cell.rowid = static_cast<std::int64_t>(rowid);
    const std::uint64_t local = localSize(cell.size, m_image->usableSize(), m_rowids);
    if (local + (local < cell.size ? 4 : 0) > rest.size()) {
        m_image->damaged(m_number);
    }
    cell.local = {rest.data(), local};
    if (local < cell.size) {
        cell.overflow = bigEndian32(&rest[local]);
        if (cell.overflow < 2 || cell.overflow > m_image->pageCount() || cell.size > INT32_MAX ||
            overflowPages(*m_image, cell) > m_image->pageCount()) {
            m_image->damaged(m_number);
        }
    }
    return cell;
}

std::uint64_t overflowPages(const DatabaseImage& image, const TreeCell& cell) {
    const std::uint64_t perPage = image.usableSize() - 4;
    return (cell.size - cell.local.size() + perPage - 1) / perPage;
}

void forEachRow(const DatabaseImage& image, PageNumber root, const std::function<void(const TreeCell&)>& visit,
                const KeyRange& rowids) {
    PageNumber budget = image.pageCount();
    visitTree(image, root, 0, budget, rowids, [&](const TreeCell& cell) {
        visit(cell);
        return true;
    });
}

void forFirstRows(const DatabaseImage& image, PageNumber root, std::uint64_t limit,
                  const std::function<void(const TreeCell&)>& visit) {
    PageNumber budget = image.pageCount();
    visitTree(image, root, 0, budget, {}, [&](const TreeCell& cell) {
        if (limit == 0) {
            return false;
        }
        --limit;
        visit(cell);
        return true;
    });
}

} // namespace redoweave::sqlite
