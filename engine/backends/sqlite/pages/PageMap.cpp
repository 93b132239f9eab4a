// The new tree is walked first, and claims its pages. A subtree that was not touched and already belonged to the tree
// is kept without a look inside. The old tree is then walked down to the kept subtrees, which finds the pages that
// were freed: SQLite does not write those. A page can pass from one table to another within a commit, so releasing
// never undoes a claim of the same commit.
//
// A branch that is touched and was not written has the children that it had. Both walks pass straight to the touched
// ones, so a small commit costs the same in a tree of any size.

#include "engine/backends/sqlite/pages/PageMap.h"

#include "engine/base/Bytes.h"

#include <algorithm>
#include <utility>

namespace redoweave::sqlite {

void PageMap::beginCommit(PageNumber pageCount) {
    m_groups.resize(std::max(m_groups.size(), std::size_t{pageCount / groupSize} + 1));
    m_touched.clear();
    m_sorted = false;
    if (++m_commit == 0) {
        for (const std::unique_ptr<EntryGroup>& group : m_groups) {
            for (std::size_t i = 0; group && i < groupSize; ++i) {
                (*group)[i].commit = 0;
            }
        }
        m_commit = 1;
    }
}

PageMap::PageEntry& PageMap::writableEntry(PageNumber page) {
    std::unique_ptr<EntryGroup>& group = m_groups[page / groupSize];
    if (!group) {
        group = std::make_unique<EntryGroup>();
    }
    return (*group)[page % groupSize];
}

void PageMap::set(PageNumber page, Flag flag) {
    PageEntry& entry = writableEntry(page);
    entry.flags = static_cast<std::uint8_t>(entry.commit == m_commit ? entry.flags | flag : flag);
    entry.commit = m_commit;
}

TreeId PageMap::touch(PageNumber page) {
    if (owned(page)) {
        set(page, Written);
    }
    for (; owned(page) && !has(page, Touched); page = entryOf(page).parent) {
        set(page, Touched);
        m_touched.push_back({{entryOf(page).parent, entryOf(page).index}, page});
        if (entryOf(page).parent == 0) {
            return entryOf(page).tree;
        }
    }
    return 0;
}

std::span<const PageMap::Child> PageMap::touchedChildren(PageNumber page) const {
    const auto [first, last] =
        std::equal_range(m_touched.begin(), m_touched.end(), Child{{page}},
                         [](const Child& left, const Child& right) { return left.place.parent < right.place.parent; });
    return {first, last};
}

TreeChange PageMap::follow(const Walk& walk, const DatabaseImage& before, const DatabaseImage& after) {
    if (!std::exchange(m_sorted, true)) {
        std::ranges::sort(m_touched, [](const Child& left, const Child& right) {
            return std::pair(left.place.parent, left.place.index) < std::pair(right.place.parent, right.place.index);
        });
    }
    TreeChange change;
    if (walk.newRoot > after.pageCount()) {
        after.damaged(walk.newRoot);
    }
    if (walk.newRoot != 0 && !keep(walk, after, walk.newRoot, {}, PageRole::Tree)) {
        claimTree(walk, after, walk.newRoot, {}, 0, change.after);
    }
    if (walk.oldRoot != 0 && !has(walk.oldRoot, Kept)) {
        releaseTree(before, walk.oldRoot, 0, change.before);
    }
    return change;
}

bool PageMap::keep(const Walk& walk, const DatabaseImage& image, PageNumber page, ParentLink place, PageRole role) {
    const PageEntry& entry = entryOf(page);
    const bool moved = entry.tree != 0 && entry.parent != 0 && entry.parent != place.parent;
    if (has(page, Claimed) || has(page, Kept) ||
        (moved && has(entry.parent, PartlyWalked))) { // Two pointers lead here.
        image.damaged(page);
    }
    if (moved) {
        set(entry.parent, LostChild);
    }
    if (!walk.trustBytes || entry.tree != walk.tree || entry.role != role || has(page, Touched)) {
        return false;
    }
    set(page, Kept);
    setParent(page, place);
    return true;
}

void PageMap::setParent(PageNumber page, ParentLink place) {
    PageEntry& entry = writableEntry(page);
    entry.parent = place.parent;
    entry.index = static_cast<std::uint16_t>(place.index);
}

void PageMap::claim(const Walk& walk, const DatabaseImage& image, PageNumber page, ParentLink place, PageRole role,
                    const Page& bytes) {
    if (has(page, Claimed) || has(page, Kept)) {
        image.damaged(page);
    }
    m_checkInterrupt();
    release(page);
    set(page, Claimed);
    const std::size_t skipped = page == 1 ? fileHeaderSize : 0; // The file's header changes without touching a tree.
    PageEntry& entry = writableEntry(page);
    entry.tree = walk.tree;
    setParent(page, place);
    entry.role = role;
    entry.branch = false;
    entry.hash = static_cast<std::uint32_t>(hashOf({bytes.get() + skipped, image.pageSize() - skipped}, page));
    m_digest += entry.hash;
    ++m_ownedCount;
}

void PageMap::release(PageNumber page) {
    if (PageEntry& entry = writableEntry(page); entry.tree != 0 && !has(page, Claimed)) {
        entry.tree = 0;
        m_digest -= entry.hash;
        --m_ownedCount;
    }
}

void PageMap::claimTree(const Walk& walk, const DatabaseImage& image, PageNumber number, ParentLink place, int depth,
                        std::vector<RowSpan>& rows) {
    if (depth > maxTreeDepth) {
        image.damaged(number);
    }
    const auto follow = [&](PageNumber child, ParentLink under) {
        if (!keep(walk, image, child, under, PageRole::Tree)) {
            claimTree(walk, image, child, under, depth + 1, rows);
        }
    };
    if (const PageEntry& entry = entryOf(number); walk.trustBytes && entry.tree == walk.tree && entry.branch &&
                                                  !has(number, Written) && !has(number, LostChild)) {
        set(number, Claimed);
        set(number, PartlyWalked);
        setParent(number, place);
        for (const Child& child : touchedChildren(number)) {
            follow(child.page, child.place);
        }
        return;
    }
    const TreePage page(image, number);
    claim(walk, image, number, place, PageRole::Tree, page.bytes());
    writableEntry(number).branch = page.rowCount() == 0 && page.childCount() > 0;
    if (page.rowCount() > 0) {
        rows.push_back({number, 0, page.rowCount()});
    }
    for (std::uint32_t i = 0; i < page.rowCount(); ++i) {
        const TreeCell cell = page.row(i);
        if (cell.overflow != 0 && !keep(walk, image, cell.overflow, {number}, PageRole::ChainHead)) {
            claimChain(walk, image, cell);
        }
    }
    for (std::uint32_t i = 0; i < page.childCount(); ++i) {
        follow(page.child(i), {number, i});
    }
}

void PageMap::claimChain(const Walk& walk, const DatabaseImage& image, const TreeCell& cell) {
    PageNumber next = cell.overflow;
    for (std::uint64_t i = 0, count = overflowPages(image, cell); i < count; ++i) {
        const Page bytes = image.page(next);
        claim(walk, image, next, {i == 0 ? cell.page : cell.overflow},
              i == 0 ? PageRole::ChainHead : PageRole::ChainRest, bytes);
        next = bigEndian32(bytes.get());
    }
}

void PageMap::releaseTree(const DatabaseImage& image, PageNumber number, int depth, std::vector<RowSpan>& rows) {
    if (depth > maxTreeDepth) {
        image.damaged(number);
    }
    if (has(number, PartlyWalked)) {
        for (const Child& child : touchedChildren(number)) {
            releaseTree(image, child.page, depth + 1, rows);
        }
        return;
    }
    m_checkInterrupt();
    const TreePage page(image, number);
    release(number);
    if (page.rowCount() > 0) {
        rows.push_back({number, 0, page.rowCount()});
    }
    for (std::uint32_t i = 0; i < page.rowCount(); ++i) {
        if (const TreeCell cell = page.row(i); cell.overflow != 0 && !has(cell.overflow, Kept)) {
            releaseChain(image, cell);
        }
    }
    for (std::uint32_t i = 0; i < page.childCount(); ++i) {
        if (const PageNumber child = page.child(i); !has(child, Kept)) {
            releaseTree(image, child, depth + 1, rows);
        }
    }
}

void PageMap::releaseChain(const DatabaseImage& image, const TreeCell& cell) {
    PageNumber next = cell.overflow;
    for (std::uint64_t left = overflowPages(image, cell); left > 0; --left) {
        const Page bytes = image.page(next);
        release(next);
        next = bigEndian32(bytes.get());
    }
}

} // namespace redoweave::sqlite
