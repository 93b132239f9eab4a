#pragma once

#include "engine/backends/sqlite/log/WalCommit.h"
#include "engine/base/Notice.h"

#include <functional>

namespace redoweave::sqlite {

enum class Encoding : std::uint8_t { Utf8, Utf16le, Utf16be };

/// A read-only view of a database's pages at one commit, with the fields of its file header. Pages come from the `read`
/// callback, so the image is valid as long as that is, and on the same threads. Damage throws Error.
class DatabaseImage {
public:
    /// An empty database.
    DatabaseImage() = default;
    /// Reads page 1. `damage` gives the notice for a damaged page.
    DatabaseImage(std::function<Page(PageNumber)> read, std::uint32_t pageSize, PageNumber pageCount,
                  std::function<Notice(PageNumber)> damage);

    [[nodiscard]] Page page(PageNumber number) const;
    [[noreturn]] void damaged(PageNumber number) const;

    [[nodiscard]] std::uint32_t pageSize() const { return m_pageSize; }
    /// The page size less the bytes that are reserved at each page's end.
    [[nodiscard]] std::uint32_t usableSize() const { return m_usableSize; }
    [[nodiscard]] PageNumber pageCount() const { return m_pageCount; }
    [[nodiscard]] Encoding encoding() const { return m_encoding; }
    [[nodiscard]] std::int32_t userVersion() const { return m_userVersion; }
    [[nodiscard]] std::int32_t applicationId() const { return m_applicationId; }
    /// The version of the SQLite that last changed the schema or the file's size, such as 3053004.
    [[nodiscard]] std::uint32_t sqliteVersion() const { return m_sqliteVersion; }

    /// Whether equal bytes mean equal rows in both images.
    [[nodiscard]] bool readsLike(const DatabaseImage& other) const {
        return m_pageSize == other.m_pageSize && m_usableSize == other.m_usableSize && m_encoding == other.m_encoding;
    }

private:
    std::function<Page(PageNumber)> m_read;
    std::function<Notice(PageNumber)> m_damage;
    std::uint32_t m_pageSize = 0;
    std::uint32_t m_usableSize = 0;
    PageNumber m_pageCount = 0;
    Encoding m_encoding = Encoding::Utf8;
    std::int32_t m_userVersion = 0;
    std::int32_t m_applicationId = 0;
    std::uint32_t m_sqliteVersion = 0;
};

constexpr std::size_t fileHeaderSize = 100;

/// The page size that a database file's header states.
std::uint32_t pageSizeIn(const char* header);

} // namespace redoweave::sqlite
