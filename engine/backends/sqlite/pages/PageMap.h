#pragma once

#include "engine/backends/sqlite/pages/TreePage.h"

#include <array>

namespace redoweave::sqlite {

/// Identifies a table's b-tree, even when its root moves or the table is renamed. 0 means none.
using TreeId = std::uint32_t;

/// The rows of one page from index `first` up to, but not including, `end`.
struct RowSpan {
    PageNumber page = 0;
    std::uint32_t first = 0;
    std::uint32_t end = 0;
};

/// The rows of a tree that one commit may have changed, in the tree's order. All others are the same in both images.
struct TreeChange {
    std::vector<RowSpan> before;
    std::vector<RowSpan> after;
};

/// Maps each page of the captured tables to its b-tree and its parent, and so finds the rows that a commit may have
/// changed in time that follows the commit's size, not the database's. It is derived from the shadow, and never stored.
///
/// For each commit: beginCommit(), touch() each written page, then follow() each tree that is touched, has a new root,
/// appeared or vanished. Used by the capture's thread. After it has thrown, make a new one.
class PageMap {
public:
    struct Walk {
        TreeId tree = 0;
        PageNumber oldRoot = 0; ///< 0 for a tree that appeared.
        PageNumber newRoot = 0; ///< 0 for one that vanished.
        bool trustBytes = true; ///< Whether a page that was not written still means the same rows.
    };

    explicit PageMap(std::function<void()> checkInterrupt) : m_checkInterrupt(std::move(checkInterrupt)) {}

    void beginCommit(PageNumber pageCount);
    /// Marks a written page and its ancestors. Returns the page's tree if this is that tree's first touch, else 0.
    TreeId touch(PageNumber page);
    TreeChange follow(const Walk& walk, const DatabaseImage& before, const DatabaseImage& after);

    /// Whether this commit left an overflow chain just as it was.
    [[nodiscard]] bool chainKept(PageNumber head) const { return has(head, Kept); }
    [[nodiscard]] bool owned(PageNumber page) const { return entryOf(page).tree != 0; }
    /// 0 for a page that is not owned.
    [[nodiscard]] TreeId treeOf(PageNumber page) const { return entryOf(page).tree; }
    /// Whether the page is a b-tree page of a captured table, and no overflow page.
    [[nodiscard]] bool isTreePage(PageNumber page) const { return owned(page) && entryOf(page).role == PageRole::Tree; }
    [[nodiscard]] std::uint64_t ownedCount() const { return m_ownedCount; }
    /// A checksum of all owned pages, by which a damaged shadow is known.
    [[nodiscard]] std::uint64_t digest() const { return m_digest; }

private:
    enum Flag : std::uint8_t {
        Touched = 1,
        Claimed = 2,
        Kept = 4,
        Written = 8,
        PartlyWalked = 16, ///< Only the page's touched children were walked.
        LostChild = 32,    ///< One of the page's children has been met under another parent.
    };
    enum class PageRole : std::uint8_t { Tree, ChainHead, ChainRest };

    struct ParentLink {
        PageNumber parent = 0;   ///< For the rest of an overflow chain, its head.
        std::uint32_t index = 0; ///< Among the parent's children.
    };

    struct Child {
        ParentLink place;
        PageNumber page = 0;
    };

    struct PageEntry {
        TreeId tree = 0;
        PageNumber parent = 0;
        std::uint32_t hash = 0;
        std::uint32_t commit = 0; ///< The flags count only during this commit.
        std::uint8_t flags = 0;
        PageRole role : 7 = PageRole::Tree;
        bool branch : 1 = false; ///< The page has children and no rows.
        std::uint16_t index = 0;
    };

    /// Entries are allocated in groups when first written, so that a damaged page number cannot ask for much memory.
    static constexpr PageNumber groupSize = 4096;
    using EntryGroup = std::array<PageEntry, groupSize>;

    [[nodiscard]] const PageEntry& entryOf(PageNumber page) const {
        static const PageEntry unused;
        const std::size_t group = page / groupSize;
        return group < m_groups.size() && m_groups[group] ? (*m_groups[group])[page % groupSize] : unused;
    }
    PageEntry& writableEntry(PageNumber page);
    [[nodiscard]] bool has(PageNumber page, Flag flag) const {
        const PageEntry& entry = entryOf(page);
        return entry.commit == m_commit && (entry.flags & flag) != 0;
    }
    void set(PageNumber page, Flag flag);
    bool keep(const Walk& walk, const DatabaseImage& image, PageNumber page, ParentLink place, PageRole role);
    void claim(const Walk& walk, const DatabaseImage& image, PageNumber page, ParentLink place, PageRole role,
               const Page& bytes);
    void release(PageNumber page);
    void setParent(PageNumber page, ParentLink place);
    [[nodiscard]] std::span<const Child> touchedChildren(PageNumber page) const;
    void claimTree(const Walk& walk, const DatabaseImage& image, PageNumber number, ParentLink place, int depth,
                   std::vector<RowSpan>& rows);
    void claimChain(const Walk& walk, const DatabaseImage& image, const TreeCell& cell);
    void releaseTree(const DatabaseImage& image, PageNumber number, int depth, std::vector<RowSpan>& rows);
    void releaseChain(const DatabaseImage& image, const TreeCell& cell);

    std::function<void()> m_checkInterrupt;
    std::vector<std::unique_ptr<EntryGroup>> m_groups;
    std::vector<Child> m_touched; ///< Each touched page, with its parent before the commit.
    bool m_sorted = false;
    std::uint32_t m_commit = 0;
    std::uint64_t m_ownedCount = 0;
    std::uint64_t m_digest = 0;
};

} // namespace redoweave::sqlite
