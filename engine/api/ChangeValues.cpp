#include "engine/api/ChangeValues.h"

#include "engine/model/ValueText.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace redoweave {

LoggedValue loggedValueOf(const std::string& column, const Value& value) {
    using Form = LoggedValue::Form;
    switch (value.type) {
    case ValueType::Integer:
        return {column, Form::Integer, std::to_string(value.integer)};
    case ValueType::Real:
        return {column, Form::Real, digitsOf(value.real)};
    case ValueType::Text:
    case ValueType::Text16:
        return value.type == ValueType::Text && isUtf8(value.bytes)
                   ? LoggedValue{column, Form::Text, std::string(value.bytes)}
                   : LoggedValue{column, Form::RawText, hexOf(value.bytes)};
    case ValueType::Blob:
        return {column, Form::Blob, hexOf(value.bytes)};
    default:
        return {column};
    }
}

std::vector<LoggedValue> loggedValuesOf(const TableShape& table, const Row& row) {
    std::vector<LoggedValue> values;
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (row[i].known()) {
            values.push_back(loggedValueOf(table.columns()[i], row[i]));
        }
    }
    return values;
}

std::string literalOf(const LoggedValue& value) {
    switch (value.form) {
    case LoggedValue::Form::Null:
        return "NULL";
    case LoggedValue::Form::Text:
        return (std::ostringstream() << std::quoted(value.text, '\'', '\'')).str();
    case LoggedValue::Form::Blob:
        return "x'" + value.text + "'";
    case LoggedValue::Form::RawText:
        return "CAST(x'" + value.text + "' AS TEXT)";
    default:
        return value.text;
    }
}

std::optional<Value> valueOf(const LoggedValue& logged, std::string& bytes) {
    switch (logged.form) {
    case LoggedValue::Form::Null:
        return Value();
    case LoggedValue::Form::Integer: {
        const auto number = parseNumber<std::int64_t>(logged.text);
        return number ? std::optional(Value::ofInteger(*number)) : std::nullopt;
    }
    case LoggedValue::Form::Real: {
        const auto number = parseNumber<double>(logged.text);
        return number && !std::isnan(*number) ? std::optional(Value::ofReal(*number)) : std::nullopt;
    }
    case LoggedValue::Form::Text:
        return Value::ofText(bytes.assign(logged.text));
    default:
        if (std::optional<std::string> parsed = parseHex(logged.text)) {
            bytes = std::move(*parsed);
            return logged.form == LoggedValue::Form::Blob ? Value::ofBlob(bytes) : Value::ofText(bytes);
        }
        return std::nullopt;
    }
}

ChangeDetail detailOf(const RowChange& change, const Row& current) {
    const TableShape& table = *change.table;
    return {.table = table.name(),
            .operation = nameOf(change.operation),
            .columns = table.columns(),
            .key = table.namesAt(table.key()),
            .old = loggedValuesOf(table, change.before),
            .incoming = loggedValuesOf(table, change.after),
            .current = loggedValuesOf(table, current)};
}

const LoggedValue* valueIn(const std::vector<LoggedValue>& row, const std::string& column) {
    return firstWhere(row, [&](const LoggedValue& each) { return each.column == column; });
}

std::vector<LoggedValue> valuesIn(const std::vector<LoggedValue>& row, const std::vector<std::string>& columns) {
    std::vector<LoggedValue> values;
    for (const std::string& column : columns) {
        if (const LoggedValue* value = valueIn(row, column)) {
            values.push_back(*value);
        }
    }
    return values;
}

std::vector<LoggedValue> keyOf(const ChangeDetail& change) {
    return valuesIn(change.old.empty() ? change.incoming : change.old, change.key);
}

bool isNumber(const Value& value) {
    return value.type == ValueType::Integer || value.type == ValueType::Real;
}

long double numberOf(const Value& value) {
    return value.type == ValueType::Real ? value.real : static_cast<long double>(value.integer);
}

bool allKnown(const Row& row) {
    return std::ranges::all_of(row, &Value::known);
}

bool movesOnly(const RowChange& change) {
    return change.oldRowid && change.operation == Operation::Update &&
           std::equal(change.before.begin(), change.before.end(), change.after.begin(),
                      [](const Value& old, const Value& now) { return !now.known() || now == old; });
}

} // namespace redoweave
