#pragma once

#include "engine/database/sqlite/pages/Image.h"

#include <mutex>

namespace redoweave::sqlite {

/// A shadow's pages as they were at one mined commit, for another thread to read while the capture goes on mining.
/// Before the shadow overwrites a page of its file, it has each view keep the old one. Thread-safe.
class ShadowView {
public:
    /// `pending` are the pages of that commit which the file does not hold yet.
    ShadowView(const std::filesystem::path& file, std::uint32_t pageSize, PageNumber pageCount, PageImages pending);

    /// The view must outlive it. Reading a page throws Error once the view has been abandoned.
    [[nodiscard]] Image image();

    /// Never throws: a view that cannot keep the pages is abandoned, so that it cannot stop the capture.
    void keep(std::span<const PageNumber> numbers);
    /// For when the file may change without notice.
    void abandon();

private:
    Page page(PageNumber number);
    [[nodiscard]] std::string stored(PageNumber number) const;

    File m_file;
    std::uint32_t m_pageSize;
    PageNumber m_pageCount;

    std::mutex m_mutex;
    Spool m_spool;
    PageImages m_kept;
    bool m_abandoned = false;
};

} // namespace redoweave::sqlite
