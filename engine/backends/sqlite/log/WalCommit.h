#pragma once

#include "engine/base/Clock.h"
#include "engine/platform/File.h"

#include <atomic>
#include <memory>
#include <unordered_map>

namespace redoweave::sqlite {

using PageNumber = std::uint32_t;

/// A page's bytes. Whoever holds it keeps them alive.
using Page = std::shared_ptr<const char>;

inline std::uint32_t bigEndian16(const char* bytes) {
    return std::uint32_t{static_cast<std::uint8_t>(bytes[0])} << 8U | static_cast<std::uint8_t>(bytes[1]);
}

inline std::uint32_t bigEndian32(const char* bytes) {
    return bigEndian16(bytes) << 16U | bigEndian16(bytes + 2);
}

/// Pages or log frames that were copied from the source, in memory or in a spool file. Immutable, so any thread may
/// read it.
struct SpoolBlock {
    std::string bytes; ///< Empty where they are in `file`, from `offset` on.
    std::shared_ptr<const File> file;
    std::uint64_t offset = 0;
};

constexpr std::size_t spoolBlockSize = 1U << 20U;
// A miner that falls this far behind is better served by a catch-up.
constexpr std::uint64_t spoolLimit = std::uint64_t{16} << 30U;
constexpr std::size_t commitLimit = 200'000;

/// Stores blocks until they are mined: in memory up to 48 MB, then in nameless files in `folder`. One thread at a time.
class Spool {
public:
    explicit Spool(std::filesystem::path folder) : m_folder(std::move(folder)) {}

    std::shared_ptr<const SpoolBlock> keep(std::string bytes);
    [[nodiscard]] std::uint64_t bytesOnDisk() const { return *m_onDisk; }

private:
    using Meter = std::shared_ptr<std::atomic<std::uint64_t>>;

    /// Counts the block's `size` in `meter` for as long as the block lives, which may be longer than the spool does.
    static std::shared_ptr<const SpoolBlock> metered(SpoolBlock block, std::size_t size, const Meter& meter);

    std::filesystem::path m_folder;
    Meter m_inMemory = std::make_shared<std::atomic<std::uint64_t>>(0);
    Meter m_onDisk = std::make_shared<std::atomic<std::uint64_t>>(0);
    std::weak_ptr<File> m_file;
    std::uint64_t m_fileSize = 0;
};

/// One version of one page, as a place in a block that it keeps alive.
struct PageImage {
    std::shared_ptr<const SpoolBlock> block;
    std::size_t offset = 0;

    [[nodiscard]] Page load(std::size_t pageSize) const;
};

using PageImages = std::unordered_map<PageNumber, PageImage>;

/// The end of one commit in one generation of the log.
struct WalPosition {
    std::uint64_t salt = 0;
    std::uint32_t frame = 0;
    std::uint64_t checksum = 0; ///< Of that frame.

    bool operator==(const WalPosition&) const = default;
};

/// How likely it is that something else than SQLite's commits has written a file.
enum class Doubt {
    None,
    Possible,
    Unjournalled, ///< A program that has gone wrote it with no journal.
    Foreign,      ///< The same, beside an application that uses journals.
};

/// The pages that one transaction wrote, or the net of several, and the database's size after it.
struct WalCommit {
    PageImages pages;
    std::uint32_t pageSize = 0;
    PageNumber pageCount = 0;
    WalPosition position;
    Time time;
    bool scanned = false; ///< Its pages were read from the database file, by comparing that with the shadow.
    bool merged = false;  ///< It may be the net of several transactions.
    Doubt doubt = Doubt::None;

    void merge(const WalCommit& next); ///< Makes this the net of itself and the commit that follows it.
};

} // namespace redoweave::sqlite
