#pragma once

#include "engine/backends/sqlite/pages/DatabaseImage.h"

#include <mutex>

namespace redoweave::sqlite {

/// A copy-on-write snapshot of a shadow at one mined commit, for another thread to read while the capture goes on
/// mining. Before the shadow overwrites a page of its file, it calls keep() on each view. Thread-safe.
class ShadowView {
public:
    /// `pending` are the pages of that commit which the file does not hold yet.
    ShadowView(const std::filesystem::path& file, std::uint32_t pageSize, PageNumber pageCount, PageImages pending);

    /// The view must outlive the image. Reading a page throws Error once the view has been abandoned.
    [[nodiscard]] DatabaseImage image();

    /// Saves the pages' present versions. On failure it abandons the view and does not throw, so that capture goes on.
    void keep(std::span<const PageNumber> numbers);
    void abandon(); ///< Invalidates the view, for when the file may change without a call of keep().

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
