#pragma once

#include "engine/backends/sqlite/pages/Shadow.h"

#include <functional>
#include <set>

namespace redoweave::sqlite {

/// Reads pages from a database file, and keeps those that differ from the shadow. A page that is read again replaces
/// what was kept of it. Used by the capture's thread. The arguments must outlive it, and the shadow must not change.
class PageScanner {
public:
    /// The pages in `always` are kept even where they equal the shadow's.
    PageScanner(const File& database, Shadow& shadow, std::uint32_t pageSize, const std::set<PageNumber>& always,
                const std::function<void()>& checkInterrupt);

    /// Reads the pages from `first` on, `count` of them or to the file's end.
    void read(PageNumber first, std::optional<PageNumber> count = std::nullopt);
    void read(const std::set<PageNumber>& pages);
    [[nodiscard]] std::uint32_t pageSize() const { return m_commit.pageSize; }
    [[nodiscard]] bool isEmpty() const { return m_commit.pages.empty(); }
    /// What was kept, as a commit that leads to a database of so many pages.
    WalCommit commit(PageNumber pageCount) &&;

    /// Fills a shadow that has no recovery point yet with the file as it is read, which may be of several states.
    static void seed(const File& database, Shadow& shadow, std::uint32_t pageSize,
                     const std::function<void()>& checkInterrupt);

private:
    const File& m_database;
    Shadow& m_shadow;
    const std::set<PageNumber>& m_always;
    const std::function<void()>& m_checkInterrupt;
    Spool m_spool;
    WalCommit m_commit;
    std::string m_read;
    std::string m_known;
};

} // namespace redoweave::sqlite
