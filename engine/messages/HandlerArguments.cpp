#include "engine/messages/HandlerArguments.h"

#include "engine/base/Lists.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Rules.h"
#include "engine/model/ValueText.h"

#include <algorithm>
#include <cctype>

namespace redoweave {
namespace {

constexpr std::size_t prefixSize = std::string_view("new_").size();

/// Whether `name` stands for `column`. Characters that a parameter's name cannot hold are written as underscores.
bool standsFor(std::string_view name, std::string column) {
    std::replace_if(
        column.begin(), column.end(), [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, '_');
    return sql::sameName(name, column);
}

/// The index of the column that an old_ or new_ parameter names, or columns.size() if it names none.
std::size_t columnOf(const std::vector<std::string>& columns, const std::string& parameter) {
    const std::string_view name = std::string_view(parameter).substr(prefixSize);
    // In PostgreSQL, two columns can differ in case alone.
    const auto exact = indexWhere(columns, [&](const std::string& column) { return column == name; });
    const auto written = indexWhere(columns, [&](const std::string& column) { return standsFor(name, column); });
    return exact ? *exact : sql::indexIn(columns, name).value_or(written.value_or(columns.size()));
}

} // namespace

Value HandlerArguments::valueOf(const std::string& parameter) {
    const auto* row = std::get_if<RowChange>(&m_lcr);
    const auto* message = std::get_if<Message>(&m_lcr);
    const std::string name = sql::folded(parameter);
    if (name.starts_with("old_") || name.starts_with("new_")) {
        return row != nullptr ? columnValue(*row, parameter) : Value();
    }
    if (name == "payload") {
        return message == nullptr ? Value() : m_bytes.empty() ? payloadOf(*message, m_bytes) : Value::ofText(m_bytes);
    }
    if (name == "operation") {
        return Value::ofText(row != nullptr ? nameOf(row->operation) : message != nullptr ? "message" : "ddl");
    }
    if (name == "table") {
        return message != nullptr ? Value() : Value::ofText(tableOf(m_lcr));
    }
    if (name == "tag") {
        return m_transaction.tag.empty() ? Value() : Value::ofText(m_transaction.tag);
    }
    if (name == "scn") {
        return Value::ofInteger(static_cast<std::int64_t>(m_transaction.scn));
    }
    return name == "origin" ? Value::ofText(m_origin) : throw Error(notices::handlerParameterUnknown(":" + parameter));
}

ValueForm HandlerArguments::formOf(const std::string& parameter) const {
    const auto* row = std::get_if<RowChange>(&m_lcr);
    if (row == nullptr || (!sql::fits(parameter, "old_*") && !sql::fits(parameter, "new_*"))) {
        return ValueForm::Plain;
    }
    const std::vector<ValueForm>& forms = row->table->traits().forms;
    const std::size_t column = columnOf(row->table->columns(), parameter);
    return column < forms.size() ? forms[column] : ValueForm::Plain;
}

Value HandlerArguments::columnValue(const RowChange& change, const std::string& parameter) const {
    const std::vector<std::string>& columns = change.table->columns();
    const std::size_t column = columnOf(columns, parameter);
    const bool partial = change.table->traits().partial;
    if (column == columns.size()) {
        return partial ? Value() : throw Error(notices::handlerParameterUnknown(":" + parameter));
    }
    const Row& row = sql::fits(parameter, "old_*") ? change.before : change.after;
    if (row.empty() || (partial && !row[column].known())) {
        return {};
    }
    return row[column].known() ? row[column]
                               : throw Error(notices::valueNotLogged(change.table->name(), columns[column]));
}

} // namespace redoweave
