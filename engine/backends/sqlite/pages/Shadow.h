#pragma once

#include "engine/backends/sqlite/pages/ShadowView.h"

#include <array>
#include <optional>

namespace redoweave::sqlite {

/// Capture's own copy of the source's table pages, as they were at the last mined commit. Used by the capture's thread;
/// other threads read it through view().
///
/// Mined pages wait in memory. prepare() syncs how they differ from the file into a journal, and returns a
/// RecoveryPoint that the queue commits together with the LCRs: that is the one commit point. Only then may apply()
/// write the file, without a sync. After a crash the journal is replayed up to the committed point, which is harmless
/// to repeat, since each entry sets bytes. When a journal has grown, the file is synced and the other journal begins.
///
/// No recovery point and no entry refers to a page beyond the file's end, so a long run of those bypasses the journal.
class Shadow {
public:
    struct RecoveryPoint {
        std::uint32_t pageSize = 0;
        PageNumber pageCount = 0;
        std::uint64_t generation = 0;
        std::uint64_t journalSize = 0;
    };

    /// Recovers to `point`, or starts empty without one.
    Shadow(const std::filesystem::path& folder, const std::optional<RecoveryPoint>& point);
    ~Shadow() { abandonViews(); }
    Shadow(const Shadow&) = delete;
    Shadow& operator=(const Shadow&) = delete;

    /// The last mined state. It is valid until the next change to the shadow.
    [[nodiscard]] DatabaseImage image();
    /// The last mined state for another thread, valid for as long as this shadow exists and keeps its page size.
    [[nodiscard]] std::shared_ptr<ShadowView> view();
    /// A page that was never stored reads as zeros.
    Page page(PageNumber number);
    void resize(std::uint32_t pageSize, PageNumber pageCount);
    void put(PageNumber number, const PageImage& image) { m_pending[number] = image; }
    [[nodiscard]] std::uint32_t pageSize() const { return m_point.pageSize; }

    /// Writes straight into the file, bypassing the journal. Only for a shadow that has no recovery point yet.
    void seed(std::uint64_t offset, std::string_view bytes);
    /// Reads many pages at once, past the cache.
    void readRaw(std::uint64_t offset, std::span<char> into) const;

    RecoveryPoint prepare(); ///< Syncs the pending pages to the journal.
    void apply();            ///< Writes the pending pages to the file. Only once prepare()'s result is committed.

    [[nodiscard]] const std::filesystem::path& path() const { return m_file.path(); }

private:
    [[nodiscard]] std::uint64_t offsetOf(PageNumber number) const {
        return std::uint64_t{number - 1} * m_point.pageSize;
    }
    File& journal() { return m_journals.at(m_point.generation % 2); }
    Page stored(PageNumber number);
    void readStored(std::uint64_t offset, std::span<char> into) const;
    void replay();
    void beginGeneration();
    void abandonViews();
    void write(std::span<const PageNumber> numbers);

    File m_file;
    std::array<File, 2> m_journals;
    RecoveryPoint m_point;
    std::uint64_t m_committedSize = 0; ///< The database's size. The file may be shorter, where it ends in zeros.
    bool m_needsSync = true;           ///< The file holds something that the journal does not.
    std::size_t m_unsynced = 0;        ///< How many pages have been written since the file was synced.
    PageImages m_pending;
    std::vector<std::pair<PageNumber, Page>> m_cache;
    std::vector<std::weak_ptr<ShadowView>> m_views;
};

} // namespace redoweave::sqlite
