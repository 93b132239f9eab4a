#include "engine/spi/dialect/ColumnFallback.h"

#include "engine/base/ScratchDatabase.h"
#include "engine/base/SqlText.h"
#include "engine/base/TableDefinition.h"

#include <fmt/core.h>

#include <array>

namespace redoweave {
namespace {

/// From these releases on, TRUE and FALSE, and then numbers, read as an INSERT would store them. Before, 1.0 read as 1
/// in a column of no type, 0xFFFFFFFF as text, and TRUE as a number in a text column.
constexpr std::uint32_t truthsAsInserted = 3'044'000;
constexpr std::uint32_t numbersAsInserted = 3'046'000;

struct FallbackReadings {
    StoredRow ours{Row(1)};
    StoredRow newest{Row(1)};
};

/// Adds the column to a table that has a row, which is just how a short record comes about.
FallbackReadings readingsOf(const SchemaObject& table, const Column& column) {
    constexpr std::array types{"INTEGER", "TEXT", "BLOB", "REAL", "NUMERIC"};
    if (column.defaultSql.empty()) {
        return {};
    }
    const Affinity affinity =
        sql::affinityOf(column.type, sql::sameName(column.type, "ANY") && sql::TableDefinition(table.sql, 0).strict);
    sql::ScratchDatabase scratch;
    scratch.run("CREATE TABLE t AS SELECT 'short' AS a");
    const auto add = [&](const char* name, Affinity its) {
        const std::string start =
            fmt::format("ALTER TABLE t ADD {} {} DEFAULT ", name, types.at(static_cast<std::size_t>(its)));
        return scratch.tryRun(start + column.defaultSql) || scratch.tryRun(start + "(" + column.defaultSql + "\n)");
    };
    if (!add("typed", affinity) || !add("untyped", Affinity::Blob)) {
        return {};
    }
    const auto read = [&](const char* query) {
        sql::Statement row = scratch.database().prepare(query);
        return StoredRow(Row{row.step() ? row.value(0) : Value()});
    };
    FallbackReadings readings{read("SELECT typed FROM t")};
    // Every release reads a string alike, and gives a text column a real number as it was spelt: 1.50, not 1.5.
    const bool quoted = column.defaultSql.find_first_of("'\"") != std::string::npos;
    const bool inserted = !quoted && scratch.tryRun("INSERT INTO t(a) VALUES ('whole')");
    const bool spelt = affinity == Affinity::Text &&
                       read("SELECT untyped FROM t WHERE a = 'whole'").values().front().type == ValueType::Real;
    readings.newest = inserted && !spelt ? read("SELECT typed FROM t WHERE a = 'whole'") : readings.ours;
    return readings;
}

} // namespace

StoredRow fallbackOf(const SchemaObject& table, const Column& column) {
    const bool truth = sql::mentions(column.defaultSql, "TRUE") || sql::mentions(column.defaultSql, "FALSE");
    const FallbackReadings readings = readingsOf(table, column);
    return table.sqliteVersion >= (truth ? truthsAsInserted : numbersAsInserted) ? readings.newest : readings.ours;
}

bool fallbackVaries(const SchemaObject& table, const Column& column) {
    const FallbackReadings readings = readingsOf(table, column);
    return readings.ours.values() != readings.newest.values();
}

} // namespace redoweave
