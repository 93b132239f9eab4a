#pragma once

#include "engine/model/Lcr.h"
#include "engine/spi/SqlLiterals.h"

namespace redoweave {

/// Renders LCRs as statements of one back end's dialect, one line for each. Needs no database. Not thread-safe.
class SqlRenderer {
public:
    virtual ~SqlRenderer() = default;

    /// Whether a table, or an object, comes from a database of this dialect.
    [[nodiscard]] virtual bool isOwn(const TableShape& table) const = 0;
    [[nodiscard]] virtual bool isOwn(const SchemaObject& object) const = 0;
    /// The statement that turns row `from` into `to`. An empty `from` gives INSERT, an empty `to` DELETE, and both
    /// TRUNCATE. Nothing if a needed value was not logged. For `swapsUnique`, see ChangeSql.
    virtual std::optional<std::string> statement(const TableShape& table, const Row& from, const Row& to,
                                                 bool swapsUnique) = 0;
    virtual std::string statement(const SchemaChange& change) = 0;
};

} // namespace redoweave
