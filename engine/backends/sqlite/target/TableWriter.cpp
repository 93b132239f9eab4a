#include "engine/backends/sqlite/target/TableWriter.h"

#include "engine/backends/sqlite/target/TableOwners.h"
#include "engine/backends/sqlite/target/TypeMapping.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Servers.h"
#include "engine/model/ValueText.h"
#include "engine/spi/dialect/UniqueKeys.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <utility>

namespace redoweave::sqlite {
namespace {

constexpr std::size_t statementsKept = 64;
/// About as many scans of a table as one index on it costs.
constexpr std::uint64_t scansPerIndex = 24;

} // namespace

TableWriter::TableWriter(WriterContext& context, Bookkeeping& bookkeeping, const TableShape& shape, StreamInfo stream,
                         const ApplySpec& apply)
    : m_database(context.database), m_bookkeeping(bookkeeping), m_shape(shape), m_stream(std::move(stream)),
      m_guard(context, shape.name(), shape.traits().sqliteVersion), m_sql(m_database, shape, apply, m_stream.origin),
      m_rowids(context, m_sql, shape, m_stream, apply), m_allowDuplicates(apply.allowDuplicateRows),
      m_name(fmt::format("_redoweave_{:x}", shape.id() ^ m_stream.id)) {
    if (shape.isNative()) {
        TableOwners(m_database).requireOwnName(shape.name(), m_stream.origin);
    }
    if (!m_stream.messages) {
        TableOwners(m_database).note(shape.name(), {m_stream.origin, m_stream.capture, shape.traits().originName});
    }
    if (!shape.traits().owner.empty()) { // Its virtual table may only now be seen to be the origin's.
        context.rowidsReviewed.clear();
    }
}

std::string TableWriter::conditionFor(Pick pick) const {
    if (pick == Pick::Guessed) {
        return fmt::format("{} = ({})", m_sql.locator(), m_sql.rowidOfOne(m_uses));
    }
    return pick == Pick::Any ? m_sql.conditionForOne(m_uses) : m_sql.condition(m_uses);
}

sql::Statement& TableWriter::statementFor(Verb verb, Pick pick) {
    m_uses += {static_cast<char>(verb), static_cast<char>(pick)};
    auto found = m_statements.find(m_uses);
    if (found == m_statements.end()) {
        const std::string condition = conditionFor(pick);
        // OR ABORT overrides a table's own ON CONFLICT clause, which could replace or ignore a row unnoticed.
        std::string text = fmt::format("SELECT {} FROM {} WHERE {}", verb == Verb::Fetch ? m_sql.columns() : "1",
                                       m_sql.table(), condition);
        if (verb == Verb::Update) {
            text =
                fmt::format("UPDATE OR ABORT {} SET {} WHERE {}", m_sql.table(), m_sql.assignments(m_uses), condition);
        } else if (verb == Verb::Delete) {
            text = fmt::format("DELETE FROM {} WHERE {}", m_sql.table(), condition);
        }
        if (m_statements.size() >= statementsKept) {
            m_statements.clear();
        }
        found = m_statements.emplace(m_uses, m_database.prepare(text)).first;
    }
    m_uses.resize(m_uses.size() - 2);
    return found->second;
}

/// `common` for every column, and ByKey too for the key's.
Uses TableWriter::usesWithKey(std::uint8_t common) const {
    Uses uses(m_shape.columns().size(), static_cast<char>(common));
    for (const std::size_t column : m_sql.key()) {
        uses[column] = static_cast<char>(common | ByKey);
    }
    return uses;
}

void TableWriter::bind(sql::Statement& statement, const Row& before, const Row& after) {
    const std::size_t count = m_uses.size();
    for (std::size_t i = 0; i < count; ++i) {
        if (!before.empty() && (m_uses[i] & (ByKey | ByValue)) != 0) {
            statement.bind(static_cast<int>(i + 1), before[i]);
        }
        if (!after.empty() && (m_uses[i] & Assigned) != 0) {
            statement.bind(static_cast<int>(count + i + 1), after[i]);
        }
    }
}

/// Throws where a column's affinity would change a value from another kind of database. SQLite's own are not checked.
void TableWriter::requireExact(const Row& before, const Row& after) const {
    for (std::size_t i = 0; i < after.size() && m_shape.isNative(); ++i) {
        if ((before.empty() || before[i] != after[i]) && !keepsExactly(m_sql.affinityOf(i), after[i])) {
            throw Error(notices::valueUnfit(table(), describe(before.empty() ? after : before), m_shape.columns()[i],
                                            briefText(after[i]), m_sql.typeOf(i)));
        }
    }
}

bool TableWriter::insert(const Row& row) {
    requireExact({}, row);
    m_guard.admit(m_shape.columns(), row);
    if (!m_insert) {
        m_insert = m_database.prepare(
            fmt::format("INSERT OR ABORT INTO {}({}) VALUES ({})", m_sql.table(), m_sql.columns(), m_sql.parameters()));
    }
    m_uses.assign(row.size(), Assigned);
    bind(*m_insert, {}, row);
    if (!m_insert->runUnlessDuplicate()) {
        return false;
    }
    m_insertedAs = sqlite3_last_insert_rowid(m_database.handle());
    return true;
}

std::optional<Notice> TableWriter::placeRowid(const RowChange& change, bool copied) {
    if (!m_insertedAs && copied && !m_sql.keyEnforced()) {
        speedUpLookups();
    }
    return m_rowids.place(change, {m_insertedAs, copied, !m_aside.empty()});
}

/// SQLite computes the old row's entries too, to remove them from the indexes.
void TableWriter::admit(const RowChange& change) {
    const bool findable = std::ranges::all_of(key(), [&](std::size_t i) { return change.before[i].known(); });
    const StoredRow current = findable ? rowWithKey(change.before) : StoredRow();
    Row row = current.values().empty() ? change.before : current.values();
    m_guard.admit(m_shape.columns(), row);
    for (std::size_t i = 0; i < change.after.size(); ++i) {
        row[i] = change.after[i].known() && change.after[i] != change.before[i] ? change.after[i] : row[i];
    }
    m_guard.admit(m_shape.columns(), row);
}

std::optional<Notice> TableWriter::write(const RowChange& change) {
    if (change.operation != Operation::Insert) {
        return this->change(change);
    }
    if (!insert(change.after)) {
        sql::Statement& aside =
            m_database.cached(fmt::format("INSERT INTO {} VALUES ({})", asideTable(false), m_sql.parameters()));
        bind(aside, {}, change.after);
        aside.run();
    }
    return std::nullopt;
}

std::optional<Notice> TableWriter::change(const RowChange& change) {
    const Row& before = change.before;
    requireExact(before, change.after);
    if (m_guard.looksAtRows()) {
        admit(change);
    }
    const bool update = change.operation == Operation::Update;
    const bool keyed = identifies(m_sql.key(), before);
    m_uses.assign(before.size(), 0);
    for (std::size_t i = 0; i < before.size(); ++i) {
        // A user's update may change nothing, and must still find its row.
        const bool assigned =
            update && change.after[i].known() && (change.after[i] != before[i] || (i == 0 && change.after == before));
        const bool compared = before[i].known() && (assigned || !update || !keyed);
        m_uses[i] = static_cast<char>((assigned ? Assigned : 0) | (compared ? ByValue : 0) |
                                      (compared && !keyed ? Exactly : 0));
    }
    for (const std::size_t column : m_sql.key()) {
        if (!before[column].known()) {
            return notices::keyNotLogged(table(), m_shape.columns()[column]);
        }
        m_uses[column] = static_cast<char>(keyed ? (m_uses[column] & Assigned) | ByKey : m_uses[column]);
    }
    const bool unique = keyed && m_sql.keyEnforced();
    if (!m_sql.keyEnforced()) {
        speedUpLookups();
    }
    // Of several equal rows, the origin's rowid tells which is meant.
    const Pick unguided = !unique && m_allowDuplicates ? Pick::Any : Pick::All;
    const Pick pick = !keyed && change.oldRowid && m_rowids.active() ? Pick::Guessed : unguided;
    const auto bindAll = [&](sql::Statement& each, const Row& after) {
        bind(each, before, after);
        if (pick == Pick::Guessed) {
            each.bind(m_sql.guessParameter(), Value::ofInteger(m_rowids.presentRowidOf(*change.oldRowid)));
        }
    };
    // A key that nothing enforces can be held twice while rows swap it. The other old values then tell which is meant.
    if (keyed && !unique &&
        std::ranges::any_of(m_sql.key(), [&](std::size_t column) { return (m_uses[column] & Assigned) != 0; })) {
        narrowIfOneRowFits(before);
    }
    sql::Statement& statement = statementFor(update ? Verb::Update : Verb::Delete, pick);
    bindAll(statement, change.after);
    if (!statement.runUnlessDuplicate()) {
        sql::Statement aside =
            m_database.prepare(fmt::format("INSERT INTO {} SELECT {} FROM {} WHERE {}", asideTable(true),
                                           m_sql.updatedRow(m_uses), m_sql.table(), conditionFor(pick)));
        bindAll(aside, change.after);
        aside.run();
        sql::Statement& remove = statementFor(Verb::Delete, pick);
        bindAll(remove, {});
        remove.run();
    }
    const std::int64_t changed = m_database.changes();
    if (changed == 1) {
        return std::nullopt;
    }
    if (changed > 1) {
        return notices::rowAmbiguous(table(), describe(before));
    }
    return keyed && equalsRowWithKey(before) ? notices::rowDiffers(table(), describe(before))
                                             : notices::rowMissing(table(), describe(before));
}

void TableWriter::narrowIfOneRowFits(const Row& before) {
    const Uses wide = m_uses;
    for (std::size_t i = 0; i < before.size(); ++i) {
        m_uses[i] = static_cast<char>(wide[i] | (before[i].known() ? ByValue : 0));
    }
    sql::Statement& statement = statementFor(Verb::Compare);
    bind(statement, before, {});
    m_uses = sql::hasRow(statement) ? m_uses : wide;
}

std::optional<bool> TableWriter::equalsRowWithKey(const Row& row) {
    const auto anyRow = [&](std::uint8_t comparison) {
        m_uses = usesWithKey(comparison);
        sql::Statement& statement = statementFor(Verb::Compare);
        bind(statement, row, {});
        return sql::hasRow(statement);
    };
    if (anyRow(ByValue | Exactly)) {
        return true;
    }
    return anyRow(0) ? std::optional(false) : std::nullopt;
}

bool TableWriter::foundEmpty() {
    if (!m_foundEmpty) {
        m_foundEmpty = m_bookkeeping.foundEmpty(m_stream.id, table());
    }
    return *m_foundEmpty;
}

bool TableWriter::gather(const RowChange& change, bool copied) {
    if (change.oldRowid || m_guard.looksAtRows() || (copied && !foundEmpty())) {
        return false;
    }
    m_rowids.note(change, copied);
    requireExact({}, change.after);
    return m_gathered.add(change.after);
}

std::optional<Notice> TableWriter::copy(const Row& row) {
    const bool keyed = identifies(m_sql.key(), row);
    if (!keyed && !foundEmpty() && m_bookkeeping.takeExisting(m_stream.id, table(), row)) {
        return std::nullopt;
    }
    const bool lookFirst = keyed && !foundEmpty() && !m_sql.keyEnforced();
    if (lookFirst) {
        speedUpLookups();
    }
    return insertUnlessThere(row, lookFirst);
}

void TableWriter::noteExistingRows() {
    std::string keyless = m_sql.key().empty() ? "1" : "0";
    for (const std::size_t column : m_sql.key()) {
        keyless += " OR " + m_sql.nameOf(column) + " IS NULL";
    }
    sql::Statement rows =
        m_database.prepare(fmt::format("SELECT {} FROM {} WHERE {}", m_sql.columns(), m_sql.table(), keyless));
    for (Row row(m_shape.columns().size()); sql::nextRow(rows, row);) {
        m_bookkeeping.noteExisting(m_stream.id, table(), row);
    }
}

/// Its columns have no type, so that values come out as they went in.
std::string TableWriter::asideTable(bool moved) {
    if (const Aside* found = firstWhere(m_aside, [&](const Aside& aside) { return aside.moved == moved; })) {
        return found->table;
    }
    std::string columns = "c0";
    for (std::size_t i = 1; i < (moved ? m_sql.allColumnCount() : m_shape.columns().size()); ++i) {
        columns += fmt::format(", c{}", i);
    }
    std::string name = fmt::format("temp.{}_{}", m_name, ++m_asideCount);
    sql::run(m_database, fmt::format("CREATE TABLE {}({})", name, columns));
    m_aside.push_back({name, moved});
    return name;
}

bool TableWriter::takeRowsSetAside() {
    m_placing = std::exchange(m_aside, {});
    for (Aside& aside : m_placing) {
        aside.insert = m_database.prepare(fmt::format("INSERT OR ABORT INTO {}({}) SELECT * FROM {} WHERE rowid = ?",
                                                      m_sql.table(), aside.moved ? m_sql.allColumns() : m_sql.columns(),
                                                      aside.table));
    }
    return !m_placing.empty();
}

std::optional<RowWriter::Collision> TableWriter::placeRows() {
    for (; !m_placing.empty(); m_placing.erase(m_placing.begin())) {
        Aside& aside = m_placing.front();
        const auto place = [&aside] { return aside.insert.value().with(aside.reached).runUnlessDuplicate(); };
        for (const std::int64_t count = m_database.integer("SELECT max(rowid) FROM " + aside.table);
             aside.reached < count;) {
            ++aside.reached;
            if (!place()) {
                sql::Statement read = m_database.prepare(fmt::format("SELECT * FROM {} WHERE rowid = ?", aside.table));
                return Collision{nextRowOf(read.with(aside.reached)), aside.moved, place};
            }
        }
        m_database.execute("DROP TABLE " + aside.table);
    }
    return std::nullopt;
}

StoredRow TableWriter::nextRowOf(sql::Statement& statement) const {
    Row row(m_shape.columns().size());
    return sql::nextRow(statement, row) ? StoredRow(row) : StoredRow();
}

StoredRow TableWriter::rowWithKey(const Row& row) {
    if (!identifies(m_sql.key(), row)) {
        return {};
    }
    m_uses = usesWithKey(0);
    sql::Statement& statement = statementFor(Verb::Fetch);
    bind(statement, row, {});
    StoredRow found = nextRowOf(statement);
    statement.reset();
    return found;
}

std::vector<StoredRow> TableWriter::rowsClashingWith(const Row& row) {
    // The last parameter is named so that all of the row's can be bound.
    sql::Statement statement =
        m_database.prepare(fmt::format("SELECT {} FROM {} WHERE ({}) AND coalesce(1, ?{})", m_sql.columns(),
                                       m_sql.table(), m_sql.clashCondition(), row.size()));
    m_uses.assign(row.size(), ByValue);
    std::vector<StoredRow> rows;
    bind(statement, row, {});
    for (Row rival(m_shape.columns().size()); sql::nextRow(statement, rival);) {
        rows.emplace_back(rival);
    }
    return rows;
}

std::vector<std::vector<std::size_t>> uniqueColumnsOf(sql::Database& database, const TableShape& shape) {
    std::vector<std::vector<std::size_t>> uniques;
    for (const UniqueKey& key : uniqueKeysOf(database, shape.name())) {
        const auto indexOf = [&](const std::string& name) { return sql::indexIn(shape.columns(), name); };
        if (!contains(mapEach(key.columns, indexOf), std::nullopt)) {
            uniques.push_back(mapEach(key.columns, [&](const std::string& name) { return indexOf(name).value(); }));
        }
    }
    return uniques;
}

/// Where no index finds a row, each change scans the table. After 24 scans the table gets an index until the commit.
void TableWriter::speedUpLookups() {
    if (++m_lookups != scansPerIndex) {
        return;
    }
    const Uses uses = usesWithKey(m_sql.key().empty() ? ByValue : 0);
    sql::Statement plan = m_database.prepare(
        fmt::format("EXPLAIN QUERY PLAN SELECT 1 FROM {} WHERE {}", m_sql.table(), m_sql.condition(uses)));
    const bool scans = plan.step() && plan.text(3).starts_with("SCAN");
    plan.reset();
    if (scans) {
        sql::run(m_database,
                 fmt::format("CREATE INDEX main.{} ON {}({})", m_name, sql::quoted(table()), m_sql.lookupColumns()));
        m_hasLookupIndex = true;
    }
}

void TableWriter::finish() {
    m_lookups = 0;
    if (std::exchange(m_hasLookupIndex, false)) {
        m_database.execute("DROP INDEX main." + m_name);
    }
}

} // namespace redoweave::sqlite
