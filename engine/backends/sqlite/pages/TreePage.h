#pragma once

#include "engine/backends/sqlite/pages/DatabaseImage.h"
#include "engine/spi/KeyRange.h"

namespace redoweave::sqlite {

/// One row as it lies in a page, whose bytes it borrows.
struct TreeCell {
    PageNumber page = 0;
    std::int64_t rowid = 0;  ///< 0 in a table without rowids.
    std::uint64_t size = 0;  ///< Of the whole record.
    std::string_view local;  ///< The record's start.
    PageNumber overflow = 0; ///< Where the rest begins, or 0.
};

/// Reads one of SQLite's variable-length integers from the front of `bytes`. Returns false if they end inside it.
inline bool takeVarint(std::string_view& bytes, std::uint64_t& value) {
    value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const auto byte = static_cast<std::uint8_t>(bytes[i]);
        value = i == 8 ? value << 8U | byte : value << 7U | (byte & 0x7fU);
        if (byte < 0x80 || i == 8) {
            bytes.remove_prefix(i + 1);
            return true;
        }
    }
    return false;
}

/// Parses one page of a table's b-tree into rows and child pages. Damage throws Error. The image must outlive it.
class TreePage {
public:
    TreePage(const DatabaseImage& image, PageNumber number);

    [[nodiscard]] PageNumber number() const { return m_number; }
    [[nodiscard]] bool hasRowids() const { return m_rowids; }
    /// Interior cells are rows too in a table without rowids.
    [[nodiscard]] std::uint32_t rowCount() const { return m_leaf || !m_rowids ? m_cellCount : 0; }
    [[nodiscard]] std::uint32_t childCount() const { return m_leaf ? 0 : m_cellCount + 1; }
    [[nodiscard]] TreeCell row(std::uint32_t index) const;
    [[nodiscard]] PageNumber child(std::uint32_t index) const;
    /// In an interior page of a table with rowids: no rowid under a child is above this. The last child has none.
    [[nodiscard]] std::int64_t boundOf(std::uint32_t child) const;
    [[nodiscard]] const Page& bytes() const { return m_page; }

private:
    [[nodiscard]] std::string_view fromCell(std::uint32_t index) const;

    const DatabaseImage* m_image;
    PageNumber m_number;
    Page m_page;
    const char* m_header;
    const char* m_pointers;
    std::uint32_t m_cellCount;
    bool m_leaf;
    bool m_rowids;
};

/// No sound b-tree is this deep.
constexpr int maxTreeDepth = 40;

/// How many overflow pages a cell has.
std::uint64_t overflowPages(const DatabaseImage& image, const TreeCell& cell);

/// Calls `visit` for each row of a tree, in rowid order where it has rowids. Given a range of `rowids`, it keeps to
/// those, and reads no page that lies wholly outside the range.
void forEachRow(const DatabaseImage& image, PageNumber root, const std::function<void(const TreeCell&)>& visit,
                const KeyRange& rowids = {});
/// Calls `visit` for the first `limit` rows.
void forFirstRows(const DatabaseImage& image, PageNumber root, std::uint64_t limit,
                  const std::function<void(const TreeCell&)>& visit);

} // namespace redoweave::sqlite
