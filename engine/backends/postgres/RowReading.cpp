#include "engine/backends/postgres/RowReading.h"

#include "engine/backends/postgres/CodePage.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/base/Lists.h"

namespace redoweave::postgres {
namespace {

/// Undoes the escapes of COPY's text format.
std::string_view unescaped(std::string_view field, std::string& bytes) {
    constexpr std::string_view letters = "bfnrtv";
    constexpr std::string_view controls = "\b\f\n\r\t\v";
    if (field.find('\\') == std::string_view::npos) {
        return field;
    }
    bytes.clear();
    for (std::size_t i = 0; i < field.size(); ++i) {
        const bool escape = field[i] == '\\' && i + 1 < field.size();
        i += escape ? 1 : 0;
        const std::size_t control = escape ? letters.find(field[i]) : std::string_view::npos;
        bytes += control != std::string_view::npos ? controls[control] : field[i];
    }
    return bytes;
}

} // namespace

bool readQuery(Connection& connection, const std::string& query, const std::vector<TypeKind>& kinds, Row& row,
               const std::function<bool(std::size_t)>& onRow) {
    connection.script("COPY (" + query + ") TO STDOUT");
    row.resize(kinds.size());
    std::vector<std::string> bytes(2 * kinds.size());
    std::string decoded;
    while (const std::optional<std::string_view> line = connection.receive()) {
        std::string_view rest = connection.codePage().decoded(line->substr(0, line->size() - 1), decoded);
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            const std::string_view field = rest.substr(0, rest.find('\t'));
            rest.remove_prefix(std::min(field.size() + 1, rest.size()));
            row[i] = field == "\\N" ? Value() : valueOf(kinds[i], unescaped(field, bytes[2 * i]), bytes[2 * i + 1]);
        }
        if (!onRow(line->size())) {
            return false;
        }
    }
    return true;
}

bool readRows(Connection& connection, const CatalogTable& table, ChangeSink& sink,
              const std::function<bool(std::size_t)>& onRow, const KeyRange& range) {
    const TableShape shape = shapeOf(table, table.object.key);
    const std::optional<std::size_t> key = range.isWhole() ? std::nullopt : table.columnNamed(range.column);
    const bool seeks = key && table.attributes[*key].kind == TypeKind::Integer;
    const std::string where = seeks ? " WHERE " + range.condition(sql::quoted(range.column)) : "";
    RowChange change{.table = &shape};
    return readQuery(connection, fmt::format("SELECT {} FROM {}{}", quotedList(shape.columns()), table.rows(), where),
                     mapEach(table.attributes, &Attribute::kind), change.after, [&](std::size_t length) {
                         const bool goesOn = onRow(length);
                         if (goesOn) {
                             sink.add(change);
                         }
                         return goesOn;
                     });
}

bool readInSlices(Connection& connection, const CatalogTable& table, std::optional<std::uint64_t> limit,
                  const Source::RowVisitor& visit) {
    const TableShape shape = shapeOf(table, table.object.key);
    const std::vector<std::string> columns = mapEach(shape.columns(), [&](const std::string& name) {
        return limit ? fmt::format("CASE WHEN pg_column_size({0}) <= 256 THEN {0} END", sql::quoted(name))
                     : sql::quoted(name);
    });
    const auto measure = [&] {
        connection.run("LOCK " + table.rows() + " IN ACCESS SHARE MODE");
        return connection
            .run("SELECT max(pg_relation_size(leaf)) / current_setting('block_size')::int, "
                 "array_agg(pg_relation_filenode(leaf)), $2::regclass::oid FROM unnest($1::oid[]) leaf",
                 {fmt::format("{{{}}}", fmt::join(keysOf(table.leaves), ",")), table.sqlName()})
            .first();
    };
    std::int64_t page = 0;
    try {
        connection.script("BEGIN ISOLATION LEVEL REPEATABLE READ; SAVEPOINT unlocked");
        const ResultRow first = measure();
        // Before version 14, the server would read the whole table for each slice.
        const std::int64_t step = connection.version() >= 140'000 ? 2048 : first.integer(0) + 1;
        for (Row row; page <= (limit ? 0 : first.integer(0)); page += step) {
            if (const ResultRow now = measure(); now.view(1) != first.view(1) || now.oid(2) != table.oid) {
                throw Error(notices::schemaMoving(connection.identity()));
            }
            readQuery(connection,
                      fmt::format("SELECT {} FROM {} WHERE ctid >= '({},0)' AND ctid < '({},0)' LIMIT {}",
                                  fmt::join(columns, ", "), table.rows(), page, page + step,
                                  limit ? std::to_string(*limit) : "ALL"),
                      mapEach(table.attributes, &Attribute::kind), row, [&](std::size_t /*length*/) {
                          visit(shape, row);
                          return true;
                      });
            connection.script("ROLLBACK TO unlocked");
        }
    } catch (const Error& error) {
        if (!stateOf(error).starts_with("42")) {
            throw;
        }
        return page == 0 ? false : throw Error(notices::schemaMoving(connection.identity()));
    }
    return true;
}

} // namespace redoweave::postgres
