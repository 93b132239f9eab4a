#include "engine/backends/sqlite/SqliteInspector.h"

#include "engine/backends/sqlite/target/CreatedObjects.h"
#include "engine/backends/sqlite/target/WorkingSchema.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::sqlite {

void SqliteInspector::lookUpRows(const std::string& location, const RowLookUp& lookUp) const {
    std::vector<std::string> names(lookUp.table.columns().size());
    std::transform(lookUp.table.columns().begin(), lookUp.table.columns().end(), names.begin(), sql::quoted);
    std::vector<std::string> terms;
    std::vector<Value> parameters;
    for (const auto& [column, typed] : lookUp.values) {
        const std::vector<Value> meanings = typed.meanings();
        terms.push_back(fmt::format("({} IN ({}){})", names[column], fmt::join(std::string(meanings.size(), '?'), ","),
                                    meanings.back() == Value() ? " OR " + names[column] + " IS NULL" : ""));
        parameters.insert(parameters.end(), meanings.begin(), meanings.end());
    }
    sql::Database database(location, sql::Open::Peek);
    if (!hasTable(database, lookUp.table.name())) {
        requireLoaded(database, lookUp.table.name());
    }
    sql::Statement rows =
        database.prepare(fmt::format("SELECT {} FROM {} WHERE {} LIMIT {}", fmt::join(names, ", "),
                                     sql::quoted(lookUp.table.name()), sql::allOf(terms), RowLookUp::mostRows));
    for (int index = 0; const Value& parameter : parameters) {
        rows.bind(++index, parameter);
    }
    for (Row row(names.size()); rows.step(); lookUp.visit(row)) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = rows.value(static_cast<int>(i));
        }
    }
}

} // namespace redoweave::sqlite
