#include "engine/backends/sqlite/source/OwnTables.h"

#include "engine/backends/sqlite/pages/RecordReader.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

using TagRows = std::vector<std::pair<std::int64_t, std::string>>;

TagRows tagsIn(const std::vector<RowSpan>& spans, const DatabaseImage& image) {
    TagRows tags;
    RecordReader reader;
    for (const RowSpan& span : spans) {
        const TreePage page(image, span.page);
        for (std::uint32_t i = span.first; i < span.end; ++i) {
            const Row& row = reader.read(image, page.row(i));
            const auto text = std::ranges::find(row, ValueType::Text, &Value::type);
            tags.emplace_back(page.row(i).rowid, text != row.end() ? text->bytes : "");
        }
    }
    return tags;
}

} // namespace

void OwnTables::read(OwnTable table, const DatabaseImage& image, PageNumber root) {
    if (table == MarkTable) {
        m_mark = 0;
        m_stamp = {};
    } else if (table == ProgressTable) {
        m_progress.clear();
    } else if (table == ErrorTable) {
        m_failing.clear();
    }
    if (root == 0 || table == TagTable) {
        return;
    }

    RecordReader reader;
    forEachRow(image, root, [&](const TreeCell& cell) {
        const Row& row = reader.read(image, cell);
        if (row.size() < 4) {
            return;
        }
        try { // In each of them, the record is the last column.
            if (table == MarkTable) {
                m_mark = static_cast<std::uint64_t>(row[1].integer);
                m_stamp = decodeStamp(row.back().bytes, {});
            } else if (table == ProgressTable) {
                m_progress.push_back(decodeProgress(row.back().bytes, {}));
            } else {
                m_failing.insert(decodeError(row.back().bytes, {}).stream.id);
            }
        } catch (const Error&) {
            return;
        }
    });
}

std::map<StreamId, Scn> OwnTables::appliedScns(const std::set<std::string>& captures) const {
    std::map<StreamId, Scn> applied;
    for (const Progress& progress : m_progress) {
        if (progress.instantiated && captures.contains(progress.stream.capture)) {
            applied[progress.stream.id] = progress.position.scn;
        }
    }
    return applied;
}

std::map<StreamId, Scn> OwnTables::completeStreams() const {
    return streamsHeldWhole(m_progress, m_failing);
}

std::string tagIn(const TreeChange& change, const DatabaseImage& before, const DatabaseImage& after) {
    TagRows old = tagsIn(change.before, before);
    const TagRows now = tagsIn(change.after, after);
    const bool moved = !std::ranges::equal(change.before, change.after, {}, &RowSpan::page, &RowSpan::page);
    if (old == now && !now.empty() && !moved) { // The commit deleted the last tag, and inserted the same again.
        return now.back().second;
    }
    std::ranges::sort(old);
    const auto added =
        std::find_if(now.rbegin(), now.rend(), [&](const auto& row) { return !std::ranges::binary_search(old, row); });
    return added != now.rend() ? added->second : "";
}

} // namespace redoweave::sqlite
