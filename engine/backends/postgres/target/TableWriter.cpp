#include "engine/backends/postgres/target/TableWriter.h"

#include "engine/api/ChangeValues.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/base/notices/Replication.h"
#include "engine/model/Decimal.h"
#include "engine/model/ValueText.h"
#include "engine/topology/file/Toml.h"

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

/// Whether two values of different types would be stored alike in a column.
bool alike(const ValueRules& rules, const Value& left, const Value& right) {
    if (rules.kind == TypeKind::Decimal && left.type != right.type) {
        const std::optional<Decimal> number = Decimal::of(left);
        return number && number == Decimal::of(right);
    }
    std::string one;
    std::string other;
    return left.type != right.type && left.known() && appendText(rules, left, one) && appendText(rules, right, other) &&
           one == other;
}

} // namespace

Parameters RowRequest::parametersOf(const TableSql::Statement& statement) const {
    return mapEach(statement.slots, [this](std::size_t slot) { return texts[slot]; });
}

TableWriter::TableWriter(Connection& connection, Bookkeeping& bookkeeping, const TableShape& shape,
                         const StreamInfo& stream, const ApplySpec& apply)
    : m_connection(connection), m_bookkeeping(bookkeeping), m_stream(stream.id),
      m_allowDuplicates(apply.allowDuplicateRows),
      m_owners(bookkeeping.ownersOf(sqlNameOf(shape.traits().schema, shape.name()))),
      m_sql(connection, shape, apply, stream.origin, m_owners) {
    if (!m_owners.name.empty() && m_owners.name != shape.name() && clipped(shape.name()) != shape.name()) {
        throw Error(notices::namesCollide(shape.name(), m_owners.name));
    }
    if (!stream.messages &&
        m_owners.sources.insert({stream.origin, stream.capture, shape.traits().originName}).second) {
        m_owners.name = shape.name();
        bookkeeping.saveOwners(m_sql.table(), m_owners);
    }
}

Bookkeeping::Found TableWriter::found() {
    return m_found ? *m_found : m_found.emplace(m_bookkeeping.found(m_stream, m_sql.table()));
}

RowRequest TableWriter::blank() const {
    return {Uses(m_sql.count(), 0), Parameters(2 * m_sql.count())};
}

bool TableWriter::addOld(RowRequest& request, std::size_t column, const Value& value, unsigned use) const {
    const bool null = value.type == ValueType::Null;
    request.uses[column] =
        static_cast<char>((static_cast<unsigned>(request.uses[column]) & Assigned) | (null ? unsigned{ByNull} : use));
    return null || appendText(m_sql.columns()[column].type.rules, value, request.texts[column].emplace());
}

void TableWriter::addNew(RowRequest& request, std::size_t column, const Value& value, const Row& row) const {
    const TableSql::ColumnInfo& known = m_sql.columns()[column];
    request.uses[column] = static_cast<char>(request.uses[column] | Assigned);
    if (value.type != ValueType::Null &&
        !appendText(known.type.rules, value, request.texts[m_sql.count() + column].emplace())) {
        if (lacksUnit(known.type.rules, value)) {
            const std::string line =
                fmt::format("column_types = {{ {} = {{ {} = \"{} from UNIT\" }} }}", tomlString(table()),
                            tomlString(shape().columns()[column]), known.type.fullName);
            throw Error(
                notices::unitUnknown(table(), describe(row), known.name, briefText(value), known.type.fullName, line));
        }
        throw Error(notices::valueUnfit(table(), describe(row), known.name, briefText(value), known.type.fullName));
    }
}

RowRequest TableWriter::requestFor(const Row& row, bool compared) {
    RowRequest request = blank();
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (row[i].known()) {
            addNew(request, i, row[i], row);
        }
        if (row[i].known() && compared) {
            addOld(request, i, row[i], contains(key(), i) ? ByKey : ByValue);
        }
    }
    return request;
}

std::optional<RowRequest> TableWriter::requestFor(const RowChange& change) {
    const Row& before = change.before;
    if (const auto* column = firstWhere(key(), [&](std::size_t each) { return !before[each].known(); })) {
        throw Error(notices::keyNotLogged(table(), shape().columns()[*column]));
    }
    const bool update = change.operation == Operation::Update;
    const bool keyed = identifies(key(), before);
    RowRequest request = blank();
    bool possible = true;
    for (std::size_t i = 0; i < before.size(); ++i) {
        // A user's update may change nothing, and must still find its row.
        const bool assigned =
            update && change.after[i].known() && (change.after[i] != before[i] || (i == 0 && change.after == before));
        if (assigned) {
            addNew(request, i, change.after[i], before);
        }
        if (keyed && contains(key(), i)) {
            possible = addOld(request, i, before[i], ByKey) && possible;
        } else if (before[i].known() && (assigned || !update || !keyed)) {
            possible = addOld(request, i, before[i], keyed ? ByValue : ByValue | Exactly) && possible;
        }
    }
    return possible ? std::optional(std::move(request)) : std::nullopt;
}

bool TableWriter::needsMove(const Uses& uses) const {
    for (std::size_t i = 0; i < uses.size(); ++i) {
        if (has(uses, i, Assigned) && (m_sql.columns()[i].identity || m_sql.isUnchecked(i))) {
            return true;
        }
    }
    return false;
}

std::optional<QueryResult> TableWriter::runUnlessDuplicate(Verb verb, const RowRequest& request, const Row& row,
                                                           bool onlyOne) {
    try {
        const TableSql::Statement& statement =
            m_sql.statement(verb, request.uses, onlyOne ? TableSql::Scope::OnlyOne : TableSql::Scope::Row);
        return m_connection.attempt(statement.text, request.parametersOf(statement));
    } catch (const Error& error) {
        const std::string_view state = stateOf(error);
        if (state == "23505" || state == "23P01") {
            return std::nullopt;
        }
        if (!state.starts_with("22") && !state.starts_with("23") && !state.starts_with("42601")) {
            throw;
        }
        for (std::size_t slot = request.texts.size(); slot-- > 0;) {
            const TableSql::ColumnInfo& column = m_sql.columns()[slot % m_sql.count()];
            try {
                if (request.texts[slot]) {
                    m_connection.attempt("SELECT CAST($1::text AS " + column.declared + ")", {request.texts[slot]},
                                         false);
                }
            } catch (const Error& refusal) {
                throw refusal.notice().nature() == Nature::Transient
                    ? refusal
                    : Error(notices::valueUnfit(table(), describe(row), column.name,
                                                briefText(Value::ofText(*request.texts[slot])), column.declared));
            }
        }
        throw Error(notices::rowRefused(table(), describe(row), error.notice().arguments[1]));
    }
}

bool TableWriter::insert(const Row& row) {
    const RowRequest request = requestFor(row, false);
    bool unchecked = false;
    for (std::size_t i = 0; i < row.size(); ++i) {
        unchecked = unchecked || m_sql.isUnchecked(i);
    }
    return (!unchecked || rowsClashingWith(row).empty()) && runUnlessDuplicate(Verb::Insert, request, row);
}

std::optional<Notice> TableWriter::write(const RowChange& change) {
    if (change.operation == Operation::Insert) {
        if (!insert(change.after)) {
            setAside(change.after, false);
        }
        return std::nullopt;
    }
    std::optional<Notice> conflict = this->change(change);
    // A PostgreSQL origin's changes come in order, so this one may be to a row that an earlier one has set aside.
    if (conflict && m_aside && !notices::rowAmbiguous.matches(*conflict)) {
        const std::unique_ptr<sql::Database> aside = std::move(m_aside);
        for (sql::Statement rows = aside->prepare("SELECT row, moved FROM aside ORDER BY rowid"); rows.step();) {
            if (const StoredRow row{std::string(rows.blob(0))}; !insert(row.values())) {
                setAside(row.values(), rows.integer(1) != 0);
            }
        }
        conflict = this->change(change);
    }
    return conflict;
}

std::optional<Notice> TableWriter::change(const RowChange& change) {
    std::optional<RowRequest> request = requestFor(change);
    const bool keyed = identifies(key(), change.before);
    std::uint64_t changed = 0;
    if (request) {
        const bool unique = keyed && m_sql.keyEnforced();
        const auto assigned = [&](std::size_t column) { return has(request->uses, column, Assigned); };
        if (keyed && !unique && std::ranges::any_of(key(), assigned)) {
            narrowIfOneRowFits(*request, change.before);
        }
        const bool onlyOne = !unique && m_allowDuplicates;
        changed = change.operation == Operation::Update
                      ? update(*request, change, onlyOne)
                      : runUnlessDuplicate(Verb::Delete, *request, change.before, onlyOne).value().changed;
    }
    if (changed == 1) {
        return std::nullopt;
    }
    if (changed > 1) {
        return notices::rowAmbiguous(table(), describe(change.before));
    }
    return (rowWithKey(change.before).values().empty() ? notices::rowMissing
                                                       : notices::rowDiffers)(table(), describe(change.before));
}

std::uint64_t TableWriter::update(const RowRequest& request, const RowChange& change, bool onlyOne) {
    if (!needsMove(request.uses)) {
        if (const std::optional<QueryResult> done = runUnlessDuplicate(Verb::Update, request, change.before, onlyOne)) {
            return done->changed;
        }
    }
    const QueryResult taken = runUnlessDuplicate(Verb::DeleteReturning, request, change.before, onlyOne).value();
    for (const ResultRow& record : taken) {
        if (const StoredRow row = rowIn(record, m_sql.count(), change.after); !insert(row.values())) {
            setAside(row.values(), true);
        }
    }
    return taken.changed;
}

/// A key that nothing enforces can be held twice while rows swap it. The other old values then tell which is meant.
void TableWriter::narrowIfOneRowFits(RowRequest& request, const Row& before) {
    RowRequest narrow = request;
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (before[i].known() && !has(narrow.uses, i, ByKey) && !addOld(narrow, i, before[i], ByValue)) {
            return;
        }
    }
    if (!fetch(Verb::Fetch, narrow, before).empty()) {
        request = std::move(narrow);
    }
}

std::optional<Notice> TableWriter::copy(const Row& row) {
    const bool mayBeThere = found() == Bookkeeping::Found::Rows;
    if (mayBeThere && !identifies(key(), row) &&
        m_bookkeeping.takeExisting(
            m_stream, m_sql.table(),
            runUnlessDuplicate(Verb::Hash, requestFor(row, false), row).value().first().text(0))) {
        return std::nullopt;
    }
    return insertUnlessThere(row, mayBeThere);
}

/// A fetched row. A value that equals the one in `like` but for its type is returned as `like` has it.
StoredRow TableWriter::rowIn(const ResultRow& record, std::size_t count, const Row& like) const {
    Row row(count);
    std::vector<std::string> bytes(count);
    for (std::size_t i = 0; i < count; ++i) {
        const ValueRules& rules = m_sql.columns()[i].type.rules;
        if (!record.isNull(static_cast<int>(i))) {
            row[i] = valueOf(rules.kind, record.view(static_cast<int>(i)), bytes[i]);
            row[i] = i < like.size() && alike(rules, like[i], row[i]) ? like[i] : row[i];
        }
    }
    return StoredRow(row);
}

std::vector<StoredRow> TableWriter::fetch(Verb verb, const RowRequest& request, const Row& like) {
    const QueryResult found = runUnlessDuplicate(verb, request, like).value_or(QueryResult());
    return mapEach(found.rows, [&](const ResultRow& record) { return rowIn(record, shape().columns().size(), like); });
}

StoredRow TableWriter::rowWithKey(const Row& row) {
    RowRequest request = blank();
    const auto usable = [&](std::size_t column) { return addOld(request, column, row[column], ByKey); };
    const std::vector<StoredRow> rows = identifies(key(), row) && std::ranges::all_of(key(), usable)
                                            ? fetch(Verb::Fetch, request, row)
                                            : std::vector<StoredRow>();
    return rows.empty() ? StoredRow() : rows.front();
}

std::optional<bool> TableWriter::equalsRowWithKey(const Row& row) {
    if (rowWithKey(row).values().empty()) {
        return std::nullopt;
    }
    return !fetch(Verb::Fetch, requestFor(row, true), row).empty();
}

std::vector<StoredRow> TableWriter::rowsClashingWith(const Row& row) {
    RowRequest request = blank();
    for (std::size_t i = 0; i < shape().columns().size(); ++i) {
        if (!row[i].known() || !addOld(request, i, row[i], ByValue)) {
            request.uses[i] = 0;
        }
    }
    return fetch(Verb::Clashes, request, row);
}

/// The rows are kept in a temporary SQLite table, since only such a table spills to a file.
void TableWriter::setAside(const Row& row, bool moved) {
    if (!m_aside) {
        m_aside = std::make_unique<sql::Database>(sql::scratchDatabase("CREATE TEMP TABLE aside(row, moved)"));
    }
    m_aside->cached("INSERT INTO aside VALUES (?, ?)").with(Value::ofBlob(StoredRow::bytesOf(row)), moved).run();
}

bool TableWriter::takeRowsSetAside() {
    m_placing = std::move(m_aside);
    m_reached = 0;
    return m_placing != nullptr;
}

std::optional<RowWriter::Collision> TableWriter::placeRows() {
    sql::Statement rows = m_placing->prepare("SELECT rowid, row, moved FROM aside WHERE rowid > ? ORDER BY 1");
    for (rows.with(m_reached); rows.step();) {
        m_reached = rows.integer(0);
        const StoredRow whole{std::string(rows.blob(1))};
        if (!insert(whole.values())) {
            const Row row(whole.values().begin(), whole.values().begin() + std::ssize(shape().columns()));
            return Collision{StoredRow(row), rows.integer(2) != 0, [this, whole] { return insert(whole.values()); }};
        }
    }
    return std::nullopt;
}

} // namespace redoweave::postgres
