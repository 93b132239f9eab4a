#pragma once

#include "engine/backends/sqlite/log/WalCommit.h"

#include <optional>
#include <vector>

namespace redoweave::sqlite {

/// Reads a rollback journal while the application writes it, to learn which pages its transaction may write. The layout
/// is in SQLite's "Database File Format". Not thread-safe.
///
/// A transaction writes only pages that are in its journal, pages beyond the file's former end, and leaves of the
/// freelist. It takes those from a trunk page, which is in the journal.
class RollbackJournal {
public:
    /// The random number in the header, which tells one transaction from the next.
    using Nonce = std::uint32_t;

    struct Pages {
        std::vector<PageNumber> journalled;
        std::vector<PageNumber> free; ///< Listed by a journalled page that may be a trunk.
        PageNumber formerCount = 0;
        /// The journal is valid. Until then its transaction writes none of them, and may have died and left it.
        bool mayBeWritten = false;
    };

    /// Whether the journal would be rolled back if its writer died now. Only then can the database be half written.
    static bool isValid(const File& journal);

    /// Reads what has been added since the last call. Nothing unless one transaction had the journal throughout.
    std::optional<Nonce> read(const File& journal);
    /// Of the transaction that was read last. There may be more than it has.
    [[nodiscard]] const Pages& pages() const { return m_pages; }
    [[nodiscard]] Nonce nonce() const { return m_nonce.value_or(0); }

private:
    struct Header {
        bool valid = false;
        std::uint32_t records = 0;
        Nonce nonce = 0;
        PageNumber formerCount = 0;
        std::uint32_t sectorSize = 0;
        std::uint32_t pageSize = 0;
    };

    static std::optional<Header> headerAt(const File& journal, std::uint64_t offset);
    bool readSegment(const File& journal, const Header& first);
    void add(std::string_view record);

    std::optional<Nonce> m_nonce;
    Pages m_pages;
    /// Each time that a transaction spills, it closes a segment and begins another with a header of its own.
    std::uint64_t m_segment = 0;
    Nonce m_segmentNonce = 0;
    std::uint32_t m_recordsRead = 0;
};

} // namespace redoweave::sqlite
