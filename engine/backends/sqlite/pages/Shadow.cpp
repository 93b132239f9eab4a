#include "engine/backends/sqlite/pages/Shadow.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/Lists.h"
#include "engine/base/notices/Storage.h"

#include <algorithm>
#include <cstring>

namespace redoweave::sqlite {
namespace {

constexpr std::uint8_t journalFormat = 1;
constexpr std::uint64_t generationSize = 32U << 20U;
constexpr std::size_t recordSize = 1U << 20U;
constexpr std::size_t cacheBytes = 4U << 20U;
constexpr std::size_t runSize = 256U << 10U;
constexpr std::size_t grain = 32;

/// Adds an entry for each run of bytes that differs.
void addDifferences(ByteWriter& out, std::uint64_t offset, const char* before, const char* after, std::size_t size) {
    const auto same = [&](std::size_t at) { return std::memcmp(before + at, after + at, grain) == 0; };
    for (std::size_t start = 0; start < size; start += grain) {
        std::size_t end = start;
        while (end < size && !same(end)) {
            end += grain;
        }
        if (end > start) {
            out.number(offset + start);
            out.text({after + start, end - start});
            start = end;
        }
    }
}

std::vector<PageNumber> inOrder(const PageImages& pages) {
    std::vector<PageNumber> numbers = mapEach(pages, [](const auto& page) { return page.first; });
    std::ranges::sort(numbers);
    return numbers;
}

File openIn(const std::filesystem::path& folder, const char* name, bool mustExist) {
    if (mustExist && !std::filesystem::exists(folder / name)) {
        throw Error(notices::dataDamaged(folder / name));
    }
    createPrivateFolder(folder);
    return {folder / name, File::Mode::Create};
}

} // namespace

Shadow::Shadow(const std::filesystem::path& folder, const std::optional<RecoveryPoint>& point)
    : m_file(openIn(folder, "shadow", point.has_value())), m_journals{openIn(folder, "journal.0", false),
                                                                      openIn(folder, "journal.1", false)} {
    syncFolder(folder);
    if (point) {
        resize(point->pageSize, point->pageCount);
        m_point = *point;
        m_committedSize = offsetOf(m_point.pageCount + 1);
        replay();
    } else {
        m_file.resize(0);
    }
}

void Shadow::replay() {
    for (std::uint64_t at = 0; at < m_point.journalSize;) {
        std::string record(sizeof(std::uint64_t), '\0');
        at += journal().read(at, record);
        record.resize(std::min<std::uint64_t>(ByteReader(record).fixed(), 2 * recordSize));
        at += journal().read(at, record);
        ByteReader in = unseal(record, journalFormat, journal().path().string());
        if (in.number() != m_point.generation) {
            throw Error(notices::dataDamaged(journal().path()));
        }
        while (!in.atEnd()) {
            const std::uint64_t offset = in.number();
            m_file.write(offset, in.text());
        }
    }
}

DatabaseImage Shadow::image() {
    if (m_point.pageCount == 0) {
        return {};
    }
    return {[this](PageNumber number) { return page(number); }, m_point.pageSize, m_point.pageCount,
            [this](PageNumber) { return notices::dataDamaged(path()); }};
}

std::shared_ptr<ShadowView> Shadow::view() {
    std::erase_if(m_views, [](const std::weak_ptr<ShadowView>& view) { return view.expired(); });
    auto view = std::make_shared<ShadowView>(path(), m_point.pageSize, m_point.pageCount, m_pending);
    m_views.push_back(view);
    return view;
}

void Shadow::abandonViews() {
    for (const std::weak_ptr<ShadowView>& each : m_views) {
        if (const std::shared_ptr<ShadowView> view = each.lock()) {
            view->abandon();
        }
    }
    m_views.clear();
}

Page Shadow::page(PageNumber number) {
    const auto pending = m_pending.find(number);
    return pending != m_pending.end() ? pending->second.load(m_point.pageSize) : stored(number);
}

Page Shadow::stored(PageNumber number) {
    auto& [cached, page] = m_cache[number % m_cache.size()];
    if (cached != number) {
        const auto bytes = std::make_shared<std::string>(m_point.pageSize, '\0');
        readStored(offsetOf(number), *bytes);
        cached = number;
        page = Page(bytes, bytes->data());
    }
    return page;
}

void Shadow::resize(std::uint32_t pageSize, PageNumber pageCount) {
    if (pageSize != m_point.pageSize) {
        abandonViews();
        m_cache.assign(cacheBytes / pageSize, {});
    }
    m_point.pageSize = pageSize;
    m_point.pageCount = pageCount;
}

void Shadow::seed(std::uint64_t offset, std::string_view bytes) {
    m_file.write(offset, bytes);
}

void Shadow::readStored(std::uint64_t offset, std::span<char> into) const {
    std::ranges::fill(into.subspan(m_file.read(offset, into)), '\0');
}

void Shadow::readRaw(std::uint64_t offset, std::span<char> into) const {
    readStored(offset, into);
    const std::size_t size = m_point.pageSize;
    for (std::size_t at = 0; !m_pending.empty() && offset % size == 0 && at + size <= into.size(); at += size) {
        if (const auto pending = m_pending.find(static_cast<PageNumber>((offset + at) / size + 1));
            pending != m_pending.end()) {
            std::memcpy(&into[at], pending->second.load(size).get(), size);
        }
    }
}

/// Syncs the file and switches journals. The other journal is free, since the committed point is in the current one.
void Shadow::beginGeneration() {
    m_file.sync();
    m_needsSync = false;
    m_unsynced = 0;
    ++m_point.generation;
    m_point.journalSize = 0;
    if (journal().size() > 2 * generationSize) {
        journal().resize(0);
    }
}

Shadow::RecoveryPoint Shadow::prepare() {
    if (m_needsSync || m_point.journalSize > generationSize) {
        beginGeneration();
    }
    const std::uint64_t sizeBefore = m_point.journalSize;
    std::vector<PageNumber> numbers = inOrder(m_pending);
    const std::uint64_t end = std::max(m_file.size(), m_committedSize);
    const auto fresh = std::ranges::partition_point(numbers, [&](PageNumber number) { return offsetOf(number) < end; });
    // Appended pages bypass the journal. Their sync writes all other unsynced pages too, so those must be few.
    if (const std::span appended(fresh, numbers.end());
        appended.size() * m_point.pageSize >= runSize && appended.size() >= 4 * m_unsynced) {
        write(appended);
        m_file.sync();
        m_unsynced = 0;
        numbers.erase(fresh, numbers.end());
    }
    for (auto number = numbers.begin(); number != numbers.end();) {
        ByteWriter out = beginSealed(journalFormat);
        out.number(m_point.generation);
        for (; number != numbers.end() && out.size() < recordSize; ++number) {
            addDifferences(out, offsetOf(*number), stored(*number).get(), page(*number).get(), m_point.pageSize);
        }
        const std::string record = seal(std::move(out));
        ByteWriter framed;
        framed.fixed(record.size());
        framed.raw(record);
        journal().write(m_point.journalSize, framed.view());
        m_point.journalSize += framed.size();
    }
    if (m_point.journalSize != sizeBefore) {
        journal().sync();
    }
    return m_point;
}

void Shadow::apply() {
    m_committedSize = offsetOf(m_point.pageCount + 1);
    write(inOrder(m_pending));
}

/// Moves pending pages into the file, neighbours in one write.
void Shadow::write(std::span<const PageNumber> numbers) {
    for (const std::weak_ptr<ShadowView>& each : m_views) {
        if (const std::shared_ptr<ShadowView> view = each.lock()) {
            view->keep(numbers);
        }
    }
    std::string run;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const PageNumber number = numbers[i];
        run.append(page(number).get(), m_point.pageSize);
        if (i + 1 == numbers.size() || numbers[i + 1] != number + 1 || run.size() >= runSize) {
            m_file.write(offsetOf(number) + m_point.pageSize - run.size(), run);
            run.clear();
        }
        m_cache[number % m_cache.size()] = {};
        m_pending.erase(number);
    }
    m_unsynced += numbers.size();
}

} // namespace redoweave::sqlite
