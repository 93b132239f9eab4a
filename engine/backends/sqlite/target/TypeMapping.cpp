#include "engine/backends/sqlite/target/TypeMapping.h"

#include "engine/base/Sqlite.h"
#include "engine/base/TableDefinition.h"
#include "engine/base/notices/Servers.h"
#include "engine/model/Decimal.h"
#include "engine/rules/SchemaTransform.h"
#include "engine/spi/Target.h"
#include "engine/spi/ValueSpelling.h"

#include <fmt/core.h>

#include <cmath>

namespace redoweave::sqlite {

bool keepsExactly(Affinity affinity, const Value& value) {
    // A column that converts keeps no sign on a zero.
    if (value == Value::ofReal(-0.0)) {
        return affinity == Affinity::Blob;
    }
    if (affinity == Affinity::Text && value.type == ValueType::Real) {
        return std::isfinite(value.real) &&
               Decimal::of(Value::ofText(fmt::format("{:.15g}", value.real))) == Decimal::of(value);
    }
    if (affinity == Affinity::Real && value.type == ValueType::Integer) {
        return Decimal::of(value).value().real().has_value();
    }
    if (affinity == Affinity::Text || affinity == Affinity::Blob || value.type != ValueType::Text) {
        return true;
    }
    std::string_view digits = value.bytes.substr(0, value.bytes.find_last_not_of(" \t\n\v\f\r") + 1);
    digits.remove_prefix(std::min(digits.size(), digits.find_first_not_of(" \t\n\v\f\r+")));
    const std::optional<Decimal> number = Decimal::of(Value::ofText(digits));
    if (!number) {
        return true;
    }
    const bool staysInteger =
        affinity != Affinity::Real && digits.find('.') == std::string_view::npos && number->integer();
    return number->text() == value.bytes && (staysInteger || number->real());
}

SchemaChange withChosenTypes(SchemaChange change, const ApplySpec& apply) {
    if (apply.columnTypes.empty() || !change.after || change.after->type != ObjectType::Table) {
        return change;
    }
    if (change.before) {
        change.before = withChosenTypes({.after = change.before}, apply).after;
    }
    SchemaObject& table = *change.after;
    sql::TableDefinition definition(table.sql, table.columns.size());
    for (std::size_t i = 0; i < definition.columns.size(); ++i) {
        Column& column = table.columns[i];
        if (const std::string* chosen = columnTypeOf(apply.columnTypes, table.name, column.name)) {
            const std::string type = SpeltType(*chosen).type;
            if (!isColumnType(type)) {
                throw Error(notices::typeUnknown(table.name, column.name, type));
            }
            definition.columns[i].head = sql::quoted(column.name) + " " + type + "\n";
            column.sql = definition.columns[i].text();
            table.sql = definition.text();
        }
    }
    return change;
}

bool needsRebuild(const SchemaChange& change) {
    if (!change.before || !change.after || !change.after->native) {
        return false;
    }
    for (std::size_t i = 0; i < change.columnSources.size(); ++i) {
        const std::optional<std::size_t> source = change.columnSources[i];
        if (source && change.before->columns[*source].type != change.after->columns[i].type) {
            return true;
        }
    }
    return changesKey(change);
}

} // namespace redoweave::sqlite
