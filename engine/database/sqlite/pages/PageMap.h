#pragma once

#include "engine/database/sqlite/pages/TreePage.h"

#include <array>

namespace redoweave::sqlite {

/// Stays with a table when its root moves or it is renamed. 0 is nobody.
using TreeId = std::uint32_t;

/// Some of the rows of one page.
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

/// For each page of the tables that we follow, its tree and its parent. It finds what a commit changed in time that
/// follows the commit's size, not the database's. It is derived from the shadow, and never stored.
///
/// For each commit: beginCommit(), touch() each written page, then follow() each tree that is touched, has a new
/// root, appeared or vanished.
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
    /// Marks a page and its ancestors. Returns its tree the first time that the tree is touched, and otherwise 0.
    TreeId touch(PageNumber page);
    TreeChange follow(const Walk& walk, const Image& before, const Image& after);

    /// Whether this commit left an overflow chain just as it was.
    [[nodiscard]] bool chainKept(PageNumber head) const { return has(head, Kept); }
    [[nodiscard]] bool owned(PageNumber page) const { return slotOf(page).tree != 0; }
    /// 0 for a page that is not owned.
    [[nodiscard]] TreeId treeOf(PageNumber page) const { return slotOf(page).tree; }
    /// Whether it is owned, and no overflow page.
    [[nodiscard]] bool isTreePage(PageNumber page) const { return owned(page) && slotOf(page).role == Role::Tree; }
    [[nodiscard]] std::uint64_t ownedCount() const { return m_ownedCount; }
    /// A checksum of all owned pages, by which a damaged shadow is known.
    [[nodiscard]] std::uint64_t digest() const { return m_digest; }

private:
    enum Flag : std::uint8_t {
        Touched = 1,
        Claimed = 2,
        Kept = 4,
        Written = 8,
        Passed = 16, ///< Only its touched children were walked.
        Robbed = 32, ///< One of its children has been met under another parent.
    };
    enum class Role : std::uint8_t { Tree, ChainHead, ChainRest };

    struct Place {
        PageNumber parent = 0;   ///< For the rest of an overflow chain, its head.
        std::uint32_t index = 0; ///< Among the parent's children.
    };

    struct Child {
        Place place;
        PageNumber page = 0;
    };

    struct Slot {
        TreeId tree = 0;
        PageNumber parent = 0;
        std::uint32_t hash = 0;
        std::uint32_t commit = 0; ///< The flags count only during this commit.
        std::uint8_t flags = 0;
        Role role : 7 = Role::Tree;
        bool branch : 1 = false; ///< It has children and no rows.
        std::uint16_t index = 0;
    };

    /// Slots come in groups, made when first written, so that a damaged page number cannot ask for much memory.
    static constexpr PageNumber groupSize = 4096;
    using Group = std::array<Slot, groupSize>;

    [[nodiscard]] const Slot& slotOf(PageNumber page) const {
        static const Slot unused;
        const std::size_t group = page / groupSize;
        return group < m_groups.size() && m_groups[group] ? (*m_groups[group])[page % groupSize] : unused;
    }
    Slot& writableSlot(PageNumber page);
    [[nodiscard]] bool has(PageNumber page, Flag flag) const {
        const Slot& slot = slotOf(page);
        return slot.commit == m_commit && (slot.flags & flag) != 0;
    }
    void set(PageNumber page, Flag flag);
    bool keep(const Walk& walk, const Image& image, PageNumber page, Place place, Role role);
    void claim(const Walk& walk, const Image& image, PageNumber page, Place place, Role role, const Page& bytes);
    void release(PageNumber page);
    void settle(PageNumber page, Place place);
    [[nodiscard]] std::span<const Child> touchedChildren(PageNumber page) const;
    void claimTree(const Walk& walk, const Image& image, PageNumber number, Place place, int depth,
                   std::vector<RowSpan>& rows);
    void claimChain(const Walk& walk, const Image& image, const Cell& cell);
    void releaseTree(const Image& image, PageNumber number, int depth, std::vector<RowSpan>& rows);
    void releaseChain(const Image& image, const Cell& cell);

    std::function<void()> m_checkInterrupt;
    std::vector<std::unique_ptr<Group>> m_groups;
    std::vector<Child> m_touched; ///< Each touched page, in the place that it had.
    bool m_sorted = false;
    std::uint32_t m_commit = 0;
    std::uint64_t m_ownedCount = 0;
    std::uint64_t m_digest = 0;
};

} // namespace redoweave::sqlite
