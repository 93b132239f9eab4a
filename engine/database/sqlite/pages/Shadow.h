#pragma once

#include "engine/database/sqlite/pages/ShadowView.h"

#include <array>
#include <optional>

namespace redoweave::sqlite {

/// Our own copy of the source's table pages, as they were at the last mined commit.
///
/// Mined pages wait in memory. prepare() syncs how they differ from the file into a journal, and returns a mark that
/// the queue commits together with the LCRs: that is the one commit point. Only then does apply() write the file,
/// without a sync. Recovery replays the journal up to the committed mark, which is harmless to repeat, since each
/// entry sets bytes. When a journal has grown, the file is synced and the other journal begins.
///
/// No mark and no entry refers to a page beyond the file's end, so many of those go straight into the file instead.
class Shadow {
public:
    struct Mark {
        std::uint32_t pageSize = 0;
        PageNumber pageCount = 0;
        std::uint64_t generation = 0;
        std::uint64_t journalSize = 0;
    };

    /// Recovers to `mark`, or starts empty without one.
    Shadow(const std::filesystem::path& folder, const std::optional<Mark>& mark);
    ~Shadow() { abandonViews(); }
    Shadow(const Shadow&) = delete;
    Shadow& operator=(const Shadow&) = delete;

    /// The last mined state. It is valid until the next change to the shadow.
    [[nodiscard]] Image image();
    /// The same state, valid for as long as this shadow exists and keeps its page size.
    [[nodiscard]] std::shared_ptr<ShadowView> view();
    /// Zeros, for a page that was never stored.
    Page page(PageNumber number);
    void resize(std::uint32_t pageSize, PageNumber pageCount);
    void put(PageNumber number, const PageImage& image) { m_pending[number] = image; }
    [[nodiscard]] std::uint32_t pageSize() const { return m_mark.pageSize; }

    /// Fills a shadow that no mark refers to yet, past the journal.
    void seed(std::uint64_t offset, std::string_view bytes);
    /// What the file holds, whatever its page size. Nothing may be pending.
    void readRaw(std::uint64_t offset, std::span<char> into) const;

    Mark prepare();
    void apply();

    [[nodiscard]] const std::filesystem::path& path() const { return m_file.path(); }

private:
    [[nodiscard]] std::uint64_t offsetOf(PageNumber number) const {
        return std::uint64_t{number - 1} * m_mark.pageSize;
    }
    File& journal() { return m_journals.at(m_mark.generation % 2); }
    Page stored(PageNumber number);
    void replay();
    void beginGeneration();
    void abandonViews();
    void write(std::span<const PageNumber> numbers);

    File m_file;
    std::array<File, 2> m_journals;
    Mark m_mark;
    std::uint64_t m_committedSize = 0; ///< The file may be shorter, where it ends in zeros.
    bool m_needsSync = true;           ///< The file holds something that the journal does not.
    std::size_t m_unsynced = 0;        ///< How many pages have been written since the file was synced.
    PageImages m_pending;
    std::vector<std::pair<PageNumber, Page>> m_cache;
    std::vector<std::weak_ptr<ShadowView>> m_views;
};

} // namespace redoweave::sqlite
