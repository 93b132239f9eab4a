#include "engine/backends/sqlite/source/TagLossDetector.h"

#include "engine/backends/sqlite/pages/RecordReader.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

constexpr std::size_t leafHeaderSize = 8;

bool isBlank(std::string_view bytes) {
    return bytes.find_first_not_of('\0') == std::string_view::npos;
}

/// Whether `now` still has the ends of more cells of `old` than it has cells.
bool hasRemains(const TreePage& old, const char* now, std::uint32_t usableSize) {
    constexpr std::size_t endSize = 4;
    const auto persists = [&](const char* end) {
        const std::string_view was(end - endSize, endSize);
        return !isBlank(was) && was == std::string_view(now + (was.data() - old.bytes().get()), endSize);
    };
    if (now[0] == 2 || now[0] == 5) { // An interior page.
        return false;
    }
    std::uint32_t found =
        old.rowCount() == 0 && old.childCount() > 0 && persists(old.bytes().get() + usableSize) ? 1 : 0;
    for (std::uint32_t i = 0; i < old.rowCount(); ++i) {
        const std::string_view local = old.row(i).local;
        found += persists(local.data() + local.size()) ? 1U : 0U;
    }
    return found > (now[0] == 10 || now[0] == 13 ? bigEndian16(now + 3) : 0); // Leaves have cells, free pages none.
}

} // namespace

TagLossDetector::TagTableState::TagTableState(const DatabaseImage& image, const Schema& schema)
    : exists(schema.ownRoots.at(TagTable) != 0) {
    if (!exists) {
        return;
    }
    PageNumber last = schema.ownRoots.at(TagTable);
    const Page root = image.page(last);
    const std::string_view bytes(root.get(), image.usableSize());
    hash = isBlank(bytes.substr(leafHeaderSize)) ? 0 : hashOf(bytes);
    RecordReader reader;
    forEachRow(image, last, [&](const TreeCell& cell) {
        ++rows;
        const Row& row = reader.read(image, cell); // A record has NULL in the place of an INTEGER PRIMARY KEY.
        keyed = cell.rowid == 0 || std::find(row.begin(), row.end(), Value()) != row.end();
        if (std::exchange(last, cell.page) != cell.page) {
            hash = hashOf({image.page(last).get(), image.usableSize()}, hash);
        }
    });
}

TagLossDetector::TagLossDetector(const DatabaseImage& before, const Schema& schema, const PageMap& map,
                                 const WalCommit& net)
    : m_before(before, schema) {
    if (!m_before.exists || m_before.hash != 0 || net.pageSize != before.pageSize()) {
        return;
    }
    m_deletesLeaveRemains = std::ranges::any_of(net.pages, [&](const auto& written) {
        const auto& [number, image] = written;
        return number > 1 && map.isTreePage(number) &&
               hasRemains(TreePage(before, number), image.load(net.pageSize).get(), before.usableSize());
    });
}

bool TagLossDetector::mayHideTag(const DatabaseImage& after, const Schema& schema, bool deletes,
                                 bool reusesTagRows) const {
    const TagTableState now(after, schema);
    if (!m_before.exists && !now.exists) {
        return false;
    }
    if (now.hash != m_before.hash || reusesTagRows || (now.rows == 1 && now.keyed)) {
        return true;
    }
    // The same tag, inserted and deleted again, leaves the same remains. A first one leaves none under secure_delete.
    return now.rows == 0 && (now.hash != 0 || (deletes && !m_deletesLeaveRemains));
}

std::optional<std::uint32_t> TagLossDetector::rowsIfWritten(Shadow& shadow, const Schema& schema,
                                                            const WalCommit& commit) {
    const PageNumber root = schema.ownRoots.at(TagTable);
    if (root == 0 || !commit.pages.contains(root)) {
        return std::nullopt;
    }
    const DatabaseImage image = shadow.image();
    const TreePage page(image, root);
    return page.childCount() == 0 ? std::optional(page.rowCount()) : std::nullopt;
}

} // namespace redoweave::sqlite
