#include "engine/backends/sqlite/source/RestoreEvidence.h"

#include "engine/backends/sqlite/log/WalFormat.h"
#include "engine/backends/sqlite/pages/RecordReader.h"

namespace redoweave::sqlite {
namespace {

std::uint32_t changeCounterIn(const Page& first) {
    return bigEndian32(first.get() + 24);
}

std::uint32_t schemaCookieIn(const Page& first) {
    return bigEndian32(first.get() + 40);
}

std::optional<std::int64_t> highestRowid(const DatabaseImage& image, PageNumber root) {
    TreePage page(image, root);
    for (int depth = 0; page.childCount() > 0 && depth < maxTreeDepth; ++depth) {
        page = TreePage(image, page.child(page.childCount() - 1));
    }
    return page.rowCount() > 0 ? std::optional(page.row(page.rowCount() - 1).rowid) : std::nullopt;
}

} // namespace

FileHeader::FileHeader(const DatabaseImage& image)
    : changeCounter(changeCounterIn(image.page(1))), schemaCookie(schemaCookieIn(image.page(1))),
      size(std::uint64_t{image.pageCount()} * image.pageSize()),
      autoVacuum(bigEndian32(image.page(1).get() + 52) != 0) {
    RecordReader reader;
    forEachRow(image, 1, [&](const TreeCell& cell) {
        const Row& row = reader.read(image, cell);
        definitions += row.empty() ? 0 : hashOf(row.back().bytes);
    });
}

RestoreEvidence::RestoreEvidence(const DatabaseImage& before, const Schema& schema, RecentChanges recent,
                                 ChangeSink& next)
    : m_next(next), m_before(before), m_recent(std::move(recent)) {
    for (const RecentChanges::RowHistory& row : m_recent.rows()) {
        m_now[row.identity] = std::nullopt;
    }
    const std::map<std::string, std::int64_t> sequences = readSequences(before, schema);
    for (const auto& [name, table] : schema.tables) {
        if (const auto rowid = highestRowid(before, table.root); rowid && !sequences.contains(name)) {
            m_newestRowids[name] = *rowid; // Without rowids each row has 0, and so passes for the newest.
        }
    }
}

bool RestoreEvidence::rewritesFile(Shadow& before, const WalCommit& commit) {
    const PageNumber lockPages = commit.pageCount > locks::pending.start / commit.pageSize ? 1 : 0;
    return commit.pages.size() + lockPages >= commit.pageCount && commit.pages.contains(1) &&
           schemaCookieIn(commit.pages.at(1).load(commit.pageSize)) == schemaCookieIn(before.page(1)) + 1;
}

void RestoreEvidence::add(const RowChange& change) {
    if (change.before != change.after) {
        m_operations.insert(change.operation);
        if (change.operation == Operation::Delete) {
            const auto newest = m_newestRowids.find(change.table->name());
            m_newestRowGone = m_newestRowGone || (newest != m_newestRowids.end() && newest->second == change.rowid);
        }
        if (const auto recent = m_now.find(RecentChanges::identityOf(change)); recent != m_now.end()) {
            recent->second = RecentChanges::hashOfRow(change.after);
            if (m_recent.unusualOverwrites(change) > 1) {
                m_unrecognisable.insert(recent->first);
            }
        }
    }
    m_next.add(change);
}

void RestoreEvidence::add(const SchemaChange& change) {
    m_objectDefined = m_objectDefined || change.after.has_value();
    m_tableChanged = m_tableChanged || (change.before && change.before->type == ObjectType::Table);
    m_next.add(change);
}

void RestoreEvidence::add(const CounterChange& change) {
    m_sequenceFell = m_sequenceFell || (change.type == CounterType::Sequence && change.after < change.before);
    m_next.add(change);
}

RestoreEvidence::RecentRowCounts RestoreEvidence::countRecentRows() const {
    RecentRowCounts counts;
    bool undone = m_tableChanged; // The rows of a table that is gone do not pass by here.
    for (auto row = m_recent.rows().rbegin(); row != m_recent.rows().rend(); ++row) {
        const std::optional<std::uint64_t>& now = m_now.at(row->identity);
        if (row->recurs || (!now && row->current == RecentChanges::absent)) {
            continue;
        }
        if (!now) {
            counts.survivor = !undone;
            break;
        }
        if (*now == row->first || *now == row->previous) {
            undone = true;
            ++(*now == RecentChanges::absent ? counts.gone : counts.reverted);
        } else if (row->first == RecentChanges::absent) {
            ++counts.replaced;
            counts.reused += m_unrecognisable.count(row->identity);
        }
    }
    return counts;
}

std::int32_t RestoreEvidence::commitsUntil(const DatabaseImage& after) const {
    return static_cast<std::int32_t>(changeCounterIn(after.page(1)) - m_before.changeCounter);
}

bool RestoreEvidence::onlyWentOn(const DatabaseImage& after, bool doubtful) const {
    return schemaCookieIn(after.page(1)) == m_before.schemaCookie && commitsUntil(after) >= (doubtful ? 1 : 0) &&
           FileHeader(after).definitions == m_before.definitions;
}

bool RestoreEvidence::gapWentBack(const DatabaseImage& after, PastStates::Match past, bool mayBeCopy) const {
    const FileHeader now(after);
    const bool redefined = now.definitions != m_before.definitions;
    const std::int32_t commits = commitsUntil(after);
    // The cookie wraps around too.
    const auto schemaChanges = static_cast<std::int32_t>(now.schemaCookie - m_before.schemaCookie);
    const bool impossibleBySql = commits < 0 || schemaChanges < 0 || (schemaChanges == 0 && (shrank(now) || redefined));
    const RecentRowCounts counts = countRecentRows();
    const bool inserted = m_operations.contains(Operation::Insert);
    // Dropping the newest table leads to a past state too. A restore would also have brought back the file's size, and
    // moved the cookie by one.
    const bool onlyDropped = m_tableChanged && !m_objectDefined && m_operations.empty() && now.size >= m_before.size &&
                             (schemaChanges > 1 || (schemaChanges == 1 && !past.sameSize));
    // A copied file brings its own counter, and the backup API moves the cookie.
    const bool pastState = past.once && (commits == 0 || schemaChanges > 0) && !onlyDropped;
    // Flags go back and forth by themselves, while the application adds rows and loses none of its last.
    const bool reverted = counts.reverted >= 2 && (!inserted || counts.gone + counts.replaced > 0);
    // The application has gone on with the backup, and given the keys of the lost rows to new ones.
    const bool outgrown = counts.reused > 0 && (inserted || counts.gone > 0);
    if (impossibleBySql || pastState || reverted || (outgrown && mayBeCopy && schemaChanges == 0)) {
        return true;
    }

    // What is left is the backup API, which leaves the same bytes as deleting the newer rows and vacuuming would.
    constexpr std::size_t most = RecentChanges::capacity * 3 / 4;
    const bool rewritten = schemaChanges > 0 && (!redefined || shrank(now));
    // A cookie that has moved further shows statements, which explain it with no restore. It then takes more lost rows.
    const bool newestGone =
        m_newestRowGone && (schemaChanges == 1 || shrank(now) || counts.gone + counts.replaced >= most);
    const bool newestLost = newestGone || m_sequenceFell || (m_tableChanged && schemaChanges == 1) ||
                            counts.reverted > 0 || counts.replaced >= most; // Their rowids were used again.
    return rewritten && (outgrown || counts.reused > 1 || (newestLost && !counts.survivor));
}

bool RestoreEvidence::commitWentBack(const DatabaseImage& after, bool oldBytes) const {
    // A VACUUM changes nothing, and any other statement that moves the cookie changes the schema.
    const bool rowsChanged = !m_operations.empty();
    const FileHeader now(after);
    if (now.definitions == m_before.definitions) {
        return rowsChanged;
    }
    return shrank(now) || (rowsChanged && oldBytes);
}

} // namespace redoweave::sqlite
