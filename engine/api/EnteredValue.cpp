#include "engine/api/EnteredValue.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/Sqlite.h"
#include "engine/model/ValueText.h"

namespace redoweave {
namespace {

using Form = LoggedValue::Form;

std::string_view trimmed(std::string_view text) {
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

} // namespace

EnteredValue::EnteredValue(std::string text) : m_text(std::move(text)) {
    std::string bytes;
    const bool quoted = m_text.size() > 2 && sql::sameName(m_text.substr(0, 2), "x'") && m_text.back() == '\'';
    if (quoted || m_text.starts_with("\\x")) {
        if (valueOf({{}, Form::Blob, m_text.substr(2, m_text.size() - (quoted ? 3 : 2))}, bytes)) {
            m_blob = bytes;
        }
    } else if (m_text == "NULL") {
        m_other = Value();
    } else if (m_other = valueOf({{}, Form::Integer, m_text}, bytes); !m_other) {
        m_other = valueOf({{}, Form::Real, m_text}, bytes);
    }
}

std::vector<Value> EnteredValue::meanings() const {
    std::vector<Value> all{Value::ofText(m_text)};
    if (m_other) {
        all.push_back(*m_other);
    } else if (m_blob && isUtf8(*m_blob)) {
        all.push_back(Value::ofBlob(*m_blob));
    } else if (m_blob) { // Text that is not UTF-8 cannot be typed in any other way.
        all.insert(all.end(), {Value::ofText(*m_blob), Value::ofBlob(*m_blob)});
    }
    return all;
}

bool EnteredValue::matches(const Value& value, Collation collation) const {
    switch (value.type) {
    case ValueType::Null:
        return m_other == value;
    case ValueType::Integer:
    case ValueType::Real:
        return m_other && isNumber(*m_other) && numberOf(*m_other) == numberOf(value);
    case ValueType::Text:
        return (collation == Collation::NoCase      ? sql::sameName(m_text, value.bytes)
                : collation == Collation::RightTrim ? trimmed(m_text) == trimmed(value.bytes)
                                                    : m_text == value.bytes) ||
               (m_blob == value.bytes && !isUtf8(value.bytes));
    default:
        return value.known() && m_blob == value.bytes;
    }
}

std::vector<LoggedValue> identityOf(const ChangeDetail& change) {
    const std::vector<LoggedValue>& row = change.incoming.empty() ? change.old : change.incoming;
    const std::vector<LoggedValue> values = valuesIn(row, change.key);
    return values.empty() ? row : values;
}

RowQuery queryFor(const std::string& table, const std::vector<LoggedValue>& values) {
    return {table, mapEach(values, enteredText), mapEach(values, &LoggedValue::column)};
}

std::string enteredText(const LoggedValue& value) {
    if (value.form == Form::Blob || value.form == Form::RawText) {
        return "x'" + value.text + "'";
    }
    return value.form == Form::Null ? "NULL" : value.text;
}

} // namespace redoweave
