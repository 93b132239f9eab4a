#include "engine/backends/sqlite/source/RowDiff.h"

#include "engine/model/LcrCodec.h"

#include <xxhash.h>

#include <algorithm>
#include <numeric>

namespace redoweave::sqlite {
namespace {

constexpr std::uint32_t unmatched = UINT32_MAX;

std::uint64_t rowsIn(const std::vector<RowSpan>& spans) {
    return std::accumulate(spans.begin(), spans.end(), std::uint64_t{0},
                           [](std::uint64_t sum, const RowSpan& span) { return sum + span.end - span.first; });
}

/// Pairs the unmatched items of two lists that are equal under `keyOf`. An item with no key stays unmatched.
void pairUp(auto& left, auto& right, const auto& keyOf) {
    const auto sorted = [&](const auto& items) {
        std::vector<std::uint32_t> order;
        for (std::uint32_t i = 0; i < items.size(); ++i) {
            if (items[i].partner == unmatched && keyOf(items[i])) {
                order.push_back(i);
            }
        }
        std::stable_sort(order.begin(), order.end(),
                         [&](std::uint32_t a, std::uint32_t b) { return *keyOf(items[a]) < *keyOf(items[b]); });
        return order;
    };
    const std::vector<std::uint32_t> a = sorted(left);
    const std::vector<std::uint32_t> b = sorted(right);
    for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end();) {
        if (*keyOf(left[*i]) < *keyOf(right[*j])) {
            ++i;
        } else if (*keyOf(right[*j]) < *keyOf(left[*i])) {
            ++j;
        } else {
            left[*i].partner = *j;
            right[*j++].partner = *i++;
        }
    }
}

/// Finds cells again by their place, reading each page once where they come in order.
class CellFinder {
public:
    explicit CellFinder(const DatabaseImage& image) : m_image(image) {}

    const TreeCell* find(PageNumber page, std::uint32_t index) {
        if (!m_page || m_page->number() != page) {
            m_page.emplace(m_image, page);
        }
        m_cell = m_page->row(index);
        return &m_cell;
    }

private:
    const DatabaseImage& m_image;
    std::optional<TreePage> m_page;
    TreeCell m_cell;
};

} // namespace

struct RowDiff::Candidate {
    /// A 128-bit hash of the row's key or, where that does not identify the row, of all its values.
    std::pair<std::uint64_t, std::uint64_t> identity;
    std::int64_t rowid = 0;
    PageNumber page = 0;
    std::uint32_t partner = unmatched;
    std::uint16_t index = 0;
    bool keyed = false;
};

class RowDiff::Cursor {
public:
    Cursor(const DatabaseImage& image, const std::vector<RowSpan>& spans, bool rowids)
        : m_image(image), m_next(spans.begin()), m_last(spans.end()), m_rowids(rowids) {
        enterSpan();
    }

    [[nodiscard]] bool done() const { return !m_page; }
    [[nodiscard]] const TreeCell& cell() const { return m_cell; }
    [[nodiscard]] std::uint32_t index() const { return m_index; }

    void advance() {
        const std::int64_t previous = m_cell.rowid;
        if (++m_index < m_end) {
            m_cell = m_page->row(m_index);
        } else {
            enterSpan();
        }
        if (m_rowids && !done() && m_cell.rowid <= previous) {
            m_image.damaged(m_cell.page);
        }
    }

private:
    void enterSpan() {
        m_page.reset();
        for (; m_next != m_last && !m_page; ++m_next) {
            if (m_next->first < m_next->end) {
                m_page.emplace(m_image, m_next->page);
                if (m_page->hasRowids() != m_rowids) {
                    m_image.damaged(m_next->page);
                }
                m_index = m_next->first;
                m_end = m_next->end;
                m_cell = m_page->row(m_index);
            }
        }
    }

    const DatabaseImage& m_image;
    std::vector<RowSpan>::const_iterator m_next;
    std::vector<RowSpan>::const_iterator m_last;
    bool m_rowids;
    std::optional<TreePage> m_page;
    std::uint32_t m_index = 0;
    std::uint32_t m_end = 0;
    TreeCell m_cell;
};

RowDiff::RowDiff(const Table& table, const DatabaseImage& before, const DatabaseImage& after, const PageMap& map,
                 ChangeSink& sink)
    : m_table(table), m_before(before, table.oldFields), m_after(after, table.newFields), m_map(map), m_sink(sink) {
    m_change.table = &table.shape;
}

bool RowDiff::same(const TreeCell& before, const TreeCell& after) const {
    return m_table.trustBytes && before.size == after.size && before.overflow == after.overflow &&
           before.local == after.local && (after.overflow == 0 || m_map.chainKept(after.overflow));
}

/// Without rowids there is no order to merge by, but a page that is in both lists mostly begins and ends as it did.
void RowDiff::trimEqualEnds(TreeChange& change) const {
    std::unordered_map<PageNumber, RowSpan*> oldSpans;
    for (RowSpan& span : change.before) {
        oldSpans[span.page] = &span;
    }
    for (RowSpan& now : change.after) {
        const auto found = oldSpans.find(now.page);
        if (found == oldSpans.end()) {
            continue;
        }
        RowSpan& old = *found->second;
        const TreePage oldPage(m_before.image(), old.page);
        const TreePage newPage(m_after.image(), now.page);
        const auto bothHaveRows = [&] { return old.first < old.end && now.first < now.end; };
        while (bothHaveRows() && same(oldPage.row(old.first), newPage.row(now.first))) {
            ++old.first;
            ++now.first;
        }
        while (bothHaveRows() && same(oldPage.row(old.end - 1), newPage.row(now.end - 1))) {
            --old.end;
            --now.end;
        }
    }
}

/// Visits each old and new row, except those that are the same record under the same rowid. Rows that share a rowid
/// come together; otherwise one of the two is null.
void RowDiff::forEachUnequal(const TreeChange& change, const auto& visit) {
    Cursor old(m_before.image(), change.before, !m_table.wasWithoutRowid);
    Cursor now(m_after.image(), change.after, !m_table.withoutRowid);
    while (!old.done() || !now.done()) {
        if (now.done() || (!old.done() && (!bothHaveRowids() || old.cell().rowid < now.cell().rowid))) {
            visit(&old, nullptr);
            old.advance();
        } else if (old.done() || now.cell().rowid < old.cell().rowid) {
            visit(nullptr, &now);
            now.advance();
        } else {
            if (!same(old.cell(), now.cell())) {
                visit(&old, &now);
            }
            old.advance();
            now.advance();
        }
    }
}

void RowDiff::run(TreeChange change, std::uint64_t passSize) {
    if (m_table.withoutRowid && m_table.wasWithoutRowid) {
        trimEqualEnds(change);
    }
    const std::uint64_t oldRows = rowsIn(change.before);
    const std::uint64_t newRows = rowsIn(change.after);
    if (m_table.keyIsRowid || oldRows == 0 || newRows == 0) {
        forEachUnequal(change, [&](const Cursor* old, const Cursor* now) {
            report(old != nullptr ? &old->cell() : nullptr, now != nullptr ? &now->cell() : nullptr);
        });
        return;
    }
    // Most rows of a large change keep their rowid, and so can be reported without being remembered.
    const bool large = oldRows + newRows > passSize && bothHaveRowids();
    std::uint64_t left = large ? 0 : oldRows + newRows;
    if (large) {
        forEachUnequal(change, [&](const Cursor* old, const Cursor* now) {
            if (staysInPlace(old, now)) {
                report(&old->cell(), &now->cell());
            } else {
                left += (old != nullptr ? 1U : 0U) + (now != nullptr ? 1U : 0U);
            }
        });
    }
    const std::uint64_t passes = (left + passSize - 1) / passSize;
    for (std::uint64_t pass = 0; pass < passes; ++pass) {
        matchByIdentity(change, pass, passes, large);
    }
}

bool RowDiff::staysInPlace(const Cursor* old, const Cursor* now) {
    return old != nullptr && now != nullptr &&
           candidateOf(m_before, *old).identity == candidateOf(m_after, *now).identity;
}

RowDiff::Candidate RowDiff::candidateOf(RowReader& reader, const Cursor& cursor) {
    Row& row = m_change.after;
    reader.read(cursor.cell(), row);
    const std::vector<std::size_t>& key = m_table.shape.key();
    const bool keyed = identifies(key, row);
    m_identity.bytes().clear();
    for (std::size_t i = 0; i < (keyed ? key.size() : row.size()); ++i) {
        const Value& value = row[keyed ? key[i] : i];
        if (m_table.keyRetyped && value.type == ValueType::Integer) {
            encode(m_identity, Value::ofText(std::to_string(value.integer)));
        } else {
            encode(m_identity, value);
        }
    }
    const XXH128_hash_t hash = XXH3_128bits(m_identity.view().data(), m_identity.size());
    const auto index = static_cast<std::uint16_t>(cursor.index());
    return {{hash.high64, hash.low64}, cursor.cell().rowid, cursor.cell().page, unmatched, index, keyed};
}

void RowDiff::matchByIdentity(const TreeChange& change, std::uint64_t pass, std::uint64_t passes, bool skipInPlace) {
    std::vector<Candidate> olds;
    std::vector<Candidate> news;
    const auto consider = [&](RowReader& reader, const Cursor* cursor, std::vector<Candidate>& list) {
        if (cursor != nullptr) {
            if (const Candidate candidate = candidateOf(reader, *cursor); candidate.identity.second % passes == pass) {
                list.push_back(candidate);
            }
        }
    };
    forEachUnequal(change, [&](const Cursor* old, const Cursor* now) {
        if (!skipInPlace || !staysInPlace(old, now)) {
            consider(m_before, old, olds);
            consider(m_after, now, news);
        }
    });
    if (m_table.rowidsReferenced) { // Of several equal rows, one that has stayed must not be said to have moved.
        pairUp(olds, news, [](const Candidate& row) { return std::optional(std::pair(row.identity, row.rowid)); });
    }
    pairUp(olds, news, [](const Candidate& row) { return std::optional(row.identity); });
    // What is left of the rows with no key: the same rowid is the best sign of an update.
    pairUp(olds, news, [&](const Candidate& row) {
        return row.keyed || !bothHaveRowids() ? std::nullopt : std::optional(row.rowid);
    });

    // Deletes first and inserts last, so that unique values are mostly free when they are needed.
    CellFinder oldCells(m_before.image());
    CellFinder newCells(m_after.image());
    for (const Candidate& old : olds) {
        if (old.partner == unmatched) {
            report(oldCells.find(old.page, old.index), nullptr);
        }
    }
    for (const Candidate& old : olds) {
        if (old.partner != unmatched) {
            report(oldCells.find(old.page, old.index), newCells.find(news[old.partner].page, news[old.partner].index));
        }
    }
    for (const Candidate& now : news) {
        if (now.partner == unmatched) {
            report(nullptr, newCells.find(now.page, now.index));
        }
    }
}

void RowDiff::report(const TreeCell* before, const TreeCell* after) {
    m_change.before.clear();
    m_change.after.clear();
    if (before != nullptr) {
        m_before.read(*before, m_change.before);
        m_change.operation = Operation::Delete;
        m_change.rowid = before->rowid;
    }
    if (after != nullptr) {
        m_after.read(*after, m_change.after);
        m_change.operation = before != nullptr ? Operation::Update : Operation::Insert;
        m_change.rowid = after->rowid;
    }
    if (m_table.rowidsReferenced) {
        m_change.oldRowid = before != nullptr ? before->rowid : m_change.rowid;
    }
    if (m_change.before != m_change.after || m_change.oldRowid.value_or(m_change.rowid) != m_change.rowid) {
        m_sink.add(m_change);
    }
}

} // namespace redoweave::sqlite
