#include "engine/backends/sqlite/log/RollbackJournal.h"

#include "engine/backends/sqlite/log/WalFormat.h"

#include <array>

namespace redoweave::sqlite {
namespace {

constexpr std::string_view magic = "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7";
constexpr std::uint32_t uncounted = 0xffffffff;

/// A record is a page's number, the page, and a checksum of every 200th byte.
bool isWhole(std::string_view record, RollbackJournal::Nonce nonce) {
    const std::string_view page = record.substr(4, record.size() - 8);
    for (std::size_t at = page.size(); at > 200;) {
        at -= 200;
        nonce += static_cast<std::uint8_t>(page[at]);
    }
    return nonce == bigEndian32(&record[record.size() - 4]);
}

} // namespace

std::optional<RollbackJournal::Header> RollbackJournal::headerAt(const File& journal, std::uint64_t offset) {
    std::array<char, 28> bytes{};
    if (journal.read(offset, bytes) != bytes.size()) {
        return std::nullopt;
    }
    const Header header{std::string_view(bytes.data(), magic.size()) == magic,
                        bigEndian32(&bytes[8]),
                        bigEndian32(&bytes[12]),
                        bigEndian32(&bytes[16]),
                        bigEndian32(&bytes[20]),
                        bigEndian32(&bytes[24])};
    return isPageSize(header.pageSize) && header.sectorSize >= bytes.size() ? std::optional(header) : std::nullopt;
}

bool RollbackJournal::isValid(const File& journal) {
    std::array<char, 1> first{}; // SQLite's own test.
    return journal.read(0, first) == 1 && first[0] != 0;
}

std::optional<RollbackJournal::Nonce> RollbackJournal::read(const File& journal) {
    const std::optional<Header> first = headerAt(journal, 0);
    if (!first) {
        return std::nullopt;
    }
    if (m_nonce != first->nonce) {
        *this = {};
        m_nonce = first->nonce;
        m_pages.formerCount = first->formerCount;
    }
    m_pages.mayBeWritten = first->valid;
    while (readSegment(journal, *first)) {
    }
    const std::optional<Header> after = headerAt(journal, 0);
    return after && after->nonce == first->nonce ? m_nonce : std::nullopt;
}

/// Returns whether the segment is closed, so that another may follow. A journal that is used again still holds the
/// segments of earlier transactions, which only add pages, until they are overwritten.
bool RollbackJournal::readSegment(const File& journal, const Header& first) {
    const std::optional<Header> header = m_segment == 0 ? first : headerAt(journal, m_segment);
    if (!header) {
        return false;
    }
    if (std::exchange(m_segmentNonce, header->nonce) != header->nonce) {
        m_recordsRead = 0;
    }
    const std::uint32_t records = header->valid ? header->records : uncounted;
    std::string record(first.pageSize + 8, '\0');
    const auto offsetOf = [&](std::uint64_t index) { return m_segment + first.sectorSize + index * record.size(); };
    for (; m_recordsRead < records; ++m_recordsRead) {
        // The checksum is written last, and covers little. Only a second read is sure to be of the whole record.
        for (int pass = 0; pass < 2; ++pass) {
            if (journal.read(offsetOf(m_recordsRead), record) != record.size() || !isWhole(record, header->nonce)) {
                return false;
            }
        }
        add(record);
    }
    m_segment = (offsetOf(records) + first.sectorSize - 1) / first.sectorSize * first.sectorSize;
    m_recordsRead = 0;
    return true;
}

void RollbackJournal::add(std::string_view record) {
    m_pages.journalled.push_back(bigEndian32(record.data()));
    const std::string_view page = record.substr(4, record.size() - 8);
    const std::uint32_t leaves = bigEndian32(&page[4]);
    if (bigEndian32(page.data()) > m_pages.formerCount || leaves > page.size() / 4 - 2) {
        return;
    }
    for (std::size_t i = 0; i < leaves; ++i) {
        if (const PageNumber leaf = bigEndian32(&page[8 + 4 * i]); leaf != 0 && leaf <= m_pages.formerCount) {
            m_pages.free.push_back(leaf);
        }
    }
}

} // namespace redoweave::sqlite
