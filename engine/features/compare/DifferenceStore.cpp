#include "engine/features/compare/DifferenceStore.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/Bytes.h"
#include "engine/model/ValueText.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

using Kind = RowDifference::Kind;

/// JSON can take six bytes for one, and a page must fit a message of the bus.
constexpr std::size_t bytesPerPage = 64U << 10U;
constexpr std::size_t bytesPerRow = 32U << 10U;
constexpr const char* selection = "SELECT rowid - 1, sheet, kind, expected, found, differing FROM difference ";

Difference differenceIn(const sql::Statement& row) {
    return {row.count(0),
            row.count(1),
            static_cast<Kind>(row.integer(2)),
            StoredRow(std::string(row.blob(3))),
            StoredRow(std::string(row.blob(4))),
            std::string(row.blob(5))};
}

std::vector<LoggedValue> shown(const TableShape& table, const Row& row, std::size_t& bytes) {
    const std::size_t longest =
        std::max<std::size_t>(bytesPerRow / std::max<std::size_t>(row.size(), 1), 16) & ~std::size_t{1};
    std::vector<LoggedValue> values = loggedValuesOf(table, row);
    for (LoggedValue& value : values) {
        if (value.text.size() > longest && value.form >= LoggedValue::Form::Text) {
            value.text = value.text.substr(0, validUtf8Length(value.text.substr(0, longest))) + "…";
        }
        bytes += value.column.size() + value.text.size() + 8;
    }
    return values;
}

} // namespace

DifferenceStore::DifferenceStore(std::vector<TablePlan> tablePlans) : m_tablePlans(std::move(tablePlans)) {
    m_database.execute("CREATE TEMP TABLE unsorted(sheet, kind, expected, found, differing, first, second)");
}

void DifferenceStore::add(const Difference& difference) {
    const Row& row = (difference.kind == Kind::Extra ? difference.found : difference.expected).values();
    const ComparedTable& table = m_tablePlans[difference.tableIndex].table;
    const std::vector<std::size_t>& order = table.shape.key().empty() ? table.compared : table.shape.key();
    const auto rank = [&](std::size_t place) { return place < order.size() ? row[order[place]] : Value(); };
    m_database.cached("INSERT INTO unsorted VALUES (?, ?, ?, ?, ?, ?, ?)")
        .with(difference.tableIndex, difference.kind, Value::ofBlob(StoredRow::bytesOf(difference.expected.values())),
              Value::ofBlob(StoredRow::bytesOf(difference.found.values())), Value::ofBlob(difference.differing),
              rank(0), rank(1))
        .run();
    ++m_count;
}

void DifferenceStore::sort() {
    m_database.execute(R"(
        CREATE TEMP TABLE difference AS
            SELECT sheet, kind, expected, found, differing FROM unsorted ORDER BY sheet, first, second, kind;
        DROP TABLE unsorted;
        CREATE INDEX temp.mending ON difference(sheet, kind))");
}

std::string DifferenceStore::idOf(const Difference& difference) const {
    return fmt::format("{:016x}", hashOf(fmt::format("{}/{}/{}", m_tablePlans[difference.tableIndex].name,
                                                     StoredRow::bytesOf(difference.expected.values()),
                                                     StoredRow::bytesOf(difference.found.values()))));
}

bool DifferenceStore::narrowTo(const std::string& id) {
    for (sql::Statement rows = m_database.prepare(selection); !m_only && rows.step();) {
        m_only = idOf(differenceIn(rows)) == id ? std::optional(rows.count(0)) : std::nullopt;
    }
    return m_only.has_value();
}

void DifferenceStore::forEach(std::size_t tableIndex, const std::function<bool(const Difference&)>& visit) {
    sql::Statement rows = m_database.prepare(selection + ("WHERE sheet = ? AND kind = ?" + narrowing()));
    for (const Kind kind : {Kind::Extra, Kind::Different, Kind::Missing}) {
        for (rows.with(tableIndex, kind); rows.step();) {
            if (!visit(differenceIn(rows))) {
                return;
            }
        }
    }
}

std::uint64_t DifferenceStore::countIn(std::size_t tableIndex) {
    return static_cast<std::uint64_t>(m_database.integer(
        "SELECT count(*) FROM difference WHERE sheet = " + std::to_string(tableIndex) + narrowing()));
}

std::vector<RowDifference> DifferenceStore::page(std::uint64_t from) {
    std::vector<RowDifference> page;
    std::size_t bytes = 0;
    sql::Statement rows = m_database.prepare(std::string(selection).append("WHERE rowid > ? ORDER BY rowid"));
    for (rows.with(from); bytes < bytesPerPage && rows.step();) {
        const Difference difference = differenceIn(rows);
        const TableShape& table = m_tablePlans[difference.tableIndex].table.shape;
        RowDifference& row =
            page.emplace_back(RowDifference{m_tablePlans[difference.tableIndex].name, difference.kind});
        row.expected = shown(table, difference.expected.values(), bytes);
        row.found = shown(table, difference.found.values(), bytes);
        if (identifies(table.key(), (row.expected.empty() ? difference.found : difference.expected).values())) {
            row.key = table.namesAt(table.key());
        }
        for (std::size_t i = 0; i < difference.differing.size(); ++i) {
            if (difference.differing[i] != 0) {
                row.differing.push_back(table.columns()[i]);
            }
        }
        const auto repaired = m_repaired.find(difference.tableIndex);
        row.repaired = repaired != m_repaired.end() && !repaired->second.contains(difference.number) &&
                       m_only.value_or(difference.number) == difference.number;
        row.id = idOf(difference);
    }
    return page;
}

} // namespace redoweave::comparing
