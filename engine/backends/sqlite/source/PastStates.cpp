#include "engine/backends/sqlite/source/PastStates.h"

#include "engine/base/Bytes.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

constexpr std::uint64_t capacity = 1U << 20U;
constexpr std::uint64_t entrySize = sizeof(std::uint64_t);

} // namespace

PastStates::PastStates(const std::filesystem::path& folder, std::uint64_t count)
    : m_file(folder / "states", File::Mode::Create), m_stored(count) {
    std::array<char, entrySize> last{};
    if (count > 0 && m_file.read((count - 1) % capacity * entrySize, last) == last.size()) {
        m_present = fixedAt(last.data());
    }
}

void PastStates::note(std::uint64_t digest) {
    if (std::exchange(m_present, digest) != digest) {
        m_pending.push_back(digest);
    }
}

bool PastStates::wasOnce(std::uint64_t digest) const {
    std::string bytes(std::min(m_stored, capacity) * entrySize, '\0');
    bytes.resize(m_file.read(0, bytes));
    auto times = std::count(m_pending.begin(), m_pending.end(), digest);
    for (std::size_t at = 0; at + entrySize <= bytes.size(); at += entrySize) {
        times += fixedAt(&bytes[at]) == digest ? 1 : 0;
    }
    return times == 1 && digest != m_present;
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
