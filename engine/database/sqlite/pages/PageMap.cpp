// The new tree is walked first, and claims its pages. A subtree that was not touched and already belonged to the tree
// is kept without a look inside. The old tree is then walked down to the kept subtrees, which finds the pages that
// were freed: SQLite does not write those. A page can pass from one table to another within a commit, so releasing
// never undoes a claim of the same commit.

#include "engine/database/sqlite/pages/PageMap.h"

#include "engine/support/Bytes.h"

namespace redoweave::sqlite {

void PageMap::beginCommit(PageNumber pageCount) {
    m_groups.resize(std::max(m_groups.size(), std::size_t{pageCount / groupSize} + 1));
    if (++m_commit == 0) {
        for (const std::unique_ptr<Group>& group : m_groups) {
            for (std::size_t i = 0; group && i < groupSize; ++i) {
                (*group)[i].commit = 0;
            }
        }
        m_commit = 1;
    }
}

PageMap::Slot& PageMap::writableSlot(PageNumber page) {
    std::unique_ptr<Group>& group = m_groups[page / groupSize];
    if (!group) {
        group = std::make_unique<Group>();
    }
    return (*group)[page % groupSize];
}

void PageMap::set(PageNumber page, Flag flag) {
    Slot& slot = writableSlot(page);
    slot.flags = static_cast<std::uint8_t>(slot.commit == m_commit ? slot.flags | flag : flag);
    slot.commit = m_commit;
}

TreeId PageMap::touch(PageNumber page) {
    for (; owned(page) && !has(page, Touched); page = slotOf(page).parent) {
        set(page, Touched);
        if (slotOf(page).parent == 0) {
            return slotOf(page).tree;
        }
    }
    return 0;
}

TreeChange PageMap::follow(const Walk& walk, const Image& before, const Image& after) {
    TreeChange change;
    if (walk.newRoot > after.pageCount()) {
        after.damaged(walk.newRoot);
    }
    if (walk.newRoot != 0 && !keep(walk, after, walk.newRoot, 0, Role::Tree)) {
        claimTree(walk, after, walk.newRoot, 0, 0, change.after);
    }
    if (walk.oldRoot != 0 && !has(walk.oldRoot, Kept)) {
        releaseTree(before, walk.oldRoot, 0, change.before);
    }
    return change;
}

bool PageMap::keep(const Walk& walk, const Image& image, PageNumber page, PageNumber parent, Role role) {
    const Slot& slot = slotOf(page);
    if (has(page, Claimed) || has(page, Kept)) { // Two pointers lead here.
        image.damaged(page);
    }
    if (!walk.trustBytes || slot.tree != walk.tree || slot.role != role || has(page, Touched)) {
        return false;
    }
    set(page, Kept);
    writableSlot(page).parent = parent;
    return true;
}

void PageMap::claim(const Walk& walk, const Image& image, PageNumber page, PageNumber parent, Role role,
                    const Page& bytes) {
    if (has(page, Claimed) || has(page, Kept)) {
        image.damaged(page);
    }
    m_checkInterrupt();
    release(page);
    set(page, Claimed);
    const std::size_t skipped = page == 1 ? fileHeaderSize : 0; // The file's header changes without touching a tree.
    Slot& slot = writableSlot(page);
    slot.tree = walk.tree;
    slot.parent = parent;
    slot.role = role;
    slot.hash = static_cast<std::uint32_t>(hashOf({bytes.get() + skipped, image.pageSize() - skipped}, page));
    m_digest += slot.hash;
    ++m_ownedCount;
}

void PageMap::release(PageNumber page) {
    if (Slot& slot = writableSlot(page); slot.tree != 0 && !has(page, Claimed)) {
        slot.tree = 0;
        m_digest -= slot.hash;
        --m_ownedCount;
    }
}

void PageMap::claimTree(const Walk& walk, const Image& image, PageNumber number, PageNumber parent, int depth,
                        std::vector<RowSpan>& rows) {
    if (depth > maxTreeDepth) {
        image.damaged(number);
    }
    const TreePage page(image, number);
    claim(walk, image, number, parent, Role::Tree, page.bytes());
    if (page.rowCount() > 0) {
        rows.push_back({number, 0, page.rowCount()});
    }
    for (std::uint32_t i = 0; i < page.rowCount(); ++i) {
        const Cell cell = page.row(i);
        if (cell.overflow != 0 && !keep(walk, image, cell.overflow, number, Role::ChainHead)) {
            claimChain(walk, image, cell);
        }
    }
    for (std::uint32_t i = 0; i < page.childCount(); ++i) {
        if (const PageNumber child = page.child(i); !keep(walk, image, child, number, Role::Tree)) {
            claimTree(walk, image, child, number, depth + 1, rows);
        }
    }
}

void PageMap::claimChain(const Walk& walk, const Image& image, const Cell& cell) {
    PageNumber next = cell.overflow;
    for (std::uint64_t i = 0, count = overflowPages(image, cell); i < count; ++i) {
        const Page bytes = image.page(next);
        claim(walk, image, next, i == 0 ? cell.page : cell.overflow, i == 0 ? Role::ChainHead : Role::ChainRest, bytes);
        next = bigEndian32(bytes.get());
    }
}

void PageMap::releaseTree(const Image& image, PageNumber number, int depth, std::vector<RowSpan>& rows) {
    if (depth > maxTreeDepth) {
        image.damaged(number);
    }
    m_checkInterrupt();
    const TreePage page(image, number);
    release(number);
    if (page.rowCount() > 0) {
        rows.push_back({number, 0, page.rowCount()});
    }
    for (std::uint32_t i = 0; i < page.rowCount(); ++i) {
        if (const Cell cell = page.row(i); cell.overflow != 0 && !has(cell.overflow, Kept)) {
            releaseChain(image, cell);
        }
    }
    for (std::uint32_t i = 0; i < page.childCount(); ++i) {
        if (const PageNumber child = page.child(i); !has(child, Kept)) {
            releaseTree(image, child, depth + 1, rows);
        }
    }
}

void PageMap::releaseChain(const Image& image, const Cell& cell) {
    PageNumber next = cell.overflow;
    for (std::uint64_t left = overflowPages(image, cell); left > 0; --left) {
        const Page bytes = image.page(next);
        release(next);
        next = bigEndian32(bytes.get());
    }
}

} // namespace redoweave::sqlite
