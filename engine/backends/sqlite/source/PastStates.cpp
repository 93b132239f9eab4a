#include "engine/backends/sqlite/source/PastStates.h"

#include "engine/base/Bytes.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

constexpr std::uint64_t capacity = 1U << 20U;
constexpr std::uint64_t entrySize = sizeof(std::uint64_t);

constexpr std::uint64_t sizeBits = 0xffff;

/// The digest, with the low bits of the file's size in place of its own.
std::uint64_t entryOf(std::uint64_t digest, std::uint32_t pageCount) {
    return (digest & ~sizeBits) | (pageCount & sizeBits);
}

bool sameTables(std::uint64_t one, std::uint64_t other) {
    return (one ^ other) <= sizeBits;
}

} // namespace

PastStates::PastStates(const std::filesystem::path& folder, std::uint64_t count)
    : m_file(folder / "states", File::Mode::Create), m_stored(count) {
    std::array<char, entrySize> last{};
    if (count > 0 && m_file.read((count - 1) % capacity * entrySize, last) == last.size()) {
        m_present = fixedAt(last.data());
    }
}

void PastStates::note(std::uint64_t digest, std::uint32_t pageCount) {
    if (const std::uint64_t entry = entryOf(digest, pageCount); !sameTables(std::exchange(m_present, entry), entry)) {
        m_pending.push_back(entry);
    }
}

PastStates::Match PastStates::find(std::uint64_t digest, std::uint32_t pageCount) const {
    std::string bytes(std::min(m_stored, capacity) * entrySize, '\0');
    bytes.resize(m_file.read(0, bytes));
    const std::uint64_t sought = entryOf(digest, pageCount);
    std::size_t times = 0;
    bool sameSize = false;
    const auto count = [&](std::uint64_t entry) {
        times += sameTables(entry, sought) ? 1 : 0;
        sameSize = sameSize || entry == sought;
    };
    std::for_each(m_pending.begin(), m_pending.end(), count);
    for (std::size_t at = 0; at + entrySize <= bytes.size(); at += entrySize) {
        count(fixedAt(&bytes[at]));
    }
    return {times == 1 && !sameTables(sought, m_present), sameSize};
}

std::uint64_t PastStates::store() {
    for (auto next = m_pending.begin(); next != m_pending.end();) {
        ByteWriter run;
        const std::uint64_t offset = m_stored % capacity * entrySize;
        do {
            run.fixed(*next++);
        } while (++m_stored % capacity != 0 && next != m_pending.end());
        m_file.write(offset, run.view());
    }
    m_pending.clear();
    return m_stored;
}

} // namespace redoweave::sqlite
