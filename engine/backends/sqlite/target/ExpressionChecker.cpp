#include "engine/backends/sqlite/target/ExpressionChecker.h"

#include "engine/base/Lists.h"
#include "engine/base/SqlQueries.h"
#include "engine/base/SqlText.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace redoweave::sqlite {
namespace {

/// Whether 15 digits say all there is of a number, with no exponent. Every release then writes and reads it alike.
bool isShort(double real) {
    const std::string text = fmt::format("{:.15g}", real);
    return text.find_first_of("ein") == std::string::npos && text == fmt::format("{}", real);
}

/// Newer releases round the number that is stored, and older ones its decimal spelling: 2.675 gives 2.67 or 2.68.
bool roundsExactly(double real, std::int64_t digits, double result) {
    const auto places = static_cast<int>(std::clamp<std::int64_t>(digits, 0, 30));
    const auto to = [&](double number) { return fmt::format("{:.{}f}", number, places); };
    // Only a multiple of this power of two can lie exactly halfway, and SQLite rounds that away from zero.
    const double scaled = std::ldexp(real, places + 1);
    const bool tie = scaled == std::trunc(scaled);
    return isShort(result) && to(result) == to(tie ? std::nextafter(real, 2 * real) : real);
}

/// Older releases compare a label without decoding it, and end a string at an escaped NUL.
bool hasAwkwardEscape(std::string_view json) {
    bool escaped = false;
    for (std::size_t i = json.find('\\'); i < json.size(); ++i) {
        if (json[i] == '\\') {
            if (json.substr(++i).starts_with("u0000")) {
                return true;
            }
            escaped = true;
        } else if (json[i] == '"' && std::exchange(escaped, false)) {
            const std::size_t next = json.find_first_not_of(" \t\r\n", i + 1);
            if (next != std::string_view::npos && json[next] == ':') {
                return true;
            }
        }
    }
    return false;
}

/// Whether a printf() in the expression has a conversion for real numbers.
bool formatsReals(std::string_view expression) {
    if (!sql::mentions(expression, "printf") && !sql::mentions(expression, "format")) {
        return false;
    }
    for (std::size_t at = expression.find('%'); at != std::string_view::npos; at = expression.find('%', at + 1)) {
        const std::size_t kind = expression.find_first_not_of("0123456789.,!#+-* ", at + 1);
        if (kind != std::string_view::npos &&
            std::string_view("feEgG").find(expression[kind]) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

} // namespace

ExpressionChecker::ExpressionChecker(const TableExpressions& table, const std::vector<std::string>& expressions) {
    std::vector<std::string> results;
    for (const std::string& expression : expressions) {
        if (!table.isPortable(expression)) {
            results.push_back("(" + table.expanded(expression, "likely") + "\n)");
        }
    }
    const std::string all = fmt::format("{}", fmt::join(results, ", "));
    m_inputs = table.columnsIn(all);
    m_makesText = makesText(all);
    m_computesReals = makesReal(all) || hasArithmetic(all);
    m_formatsReals = formatsReals(all);
    m_neverSure = isApproximate(all) || (m_makesText && makesReal(all)) ||
                  (m_formatsReals && (m_computesReals || all.find('!') != std::string::npos));
    m_parses = sql::mentions(all, "CAST") || sql::fits(all, "*json*") || sql::fits(all, "*->*");
    for (const std::string& function : dateFunctions()) {
        intercept(function);
    }
    for (const char* function : {"round", "json_valid", "json_extract", "->>", "replace"}) {
        intercept(function);
    }
    intercept("likely"); // It gives back its argument, and here stands for the conversion by a text column.

    std::vector<std::string> columns{"1 AS rowid"};
    for (const std::string& input : m_inputs) {
        columns.insert(columns.end() - 1, "? AS " + sql::quoted(input));
    }
    m_statement = m_scratch.database().prepare(
        fmt::format("SELECT {} FROM (SELECT {})", all.empty() ? "NULL" : all, fmt::join(columns, ", ")));
}

void ExpressionChecker::intercept(const std::string& function) {
    const auto run = [](sqlite3_context* context, int count, sqlite3_value** values) {
        const auto& [checker, name] = *static_cast<Function*>(sqlite3_user_data(context));
        try {
            const Row arguments = mapEach(std::span(values, static_cast<std::size_t>(count)), sql::valueOf);
            if (const StoredRow result = checker.call(name, arguments);
                checker.isSure(name, arguments, result.values().front())) {
                sql::setResult(context, result.values().front());
                return;
            }
        } catch (const std::exception&) { // What it cannot compute is in doubt too.
        }
        sqlite3_result_error_code(context, SQLITE_ERROR);
    };
    m_functions.push_back({*this, function});
    sqlite3_create_function(m_scratch.database().handle(), function.c_str(), -1, SQLITE_UTF8, &m_functions.back(), run,
                            nullptr, nullptr);
}

StoredRow ExpressionChecker::call(const std::string& function, const Row& arguments) {
    sql::Statement& statement = m_plain.cached(
        fmt::format("SELECT {}({})", sql::quoted(function), fmt::join(std::string(arguments.size(), '?'), ",")));
    statement.reset();
    for (int index = 0; const Value& argument : arguments) {
        statement.bind(++index, argument);
    }
    statement.step();
    return StoredRow(Row{statement.value(0)});
}

bool ExpressionChecker::isSure(const std::string& function, const Row& arguments, const Value& result) {
    if (function == "likely" || function == "json_extract" || function == "->>") {
        return result.type != ValueType::Real || isShort(result.real);
    }
    if (function == "replace") { // With nothing to look for, it gave a number back as it was, and now gives text.
        return arguments.at(1) != Value::ofText("");
    }
    if (function == "json_valid") { // Of NULL, it was 0 and is now NULL.
        return arguments.at(0).type != ValueType::Null;
    }
    if (std::ranges::count(arguments, Value()) > 0) {
        return true;
    }
    if (function == "round") {
        return arguments.size() == 1 || arguments[0].type != ValueType::Real ||
               roundsExactly(arguments[0].real, arguments[1].integer, result.real);
    }
    return isSureOfDate(function, arguments, result);
}

bool ExpressionChecker::isSureOfDate(const std::string& function, Row arguments, const Value& result) {
    Value& time = arguments.at(function == "strftime" ? 1 : 0);
    if (result.type == ValueType::Null) { // No release makes anything of text that is no time at all.
        return time.type == ValueType::Text && call("julianday", {time}).values().front() == Value();
    }
    if (time.type != ValueType::Text) {
        return true;
    }
    // Newer releases carry a day beyond its month into the next, and never round a second's fraction up to the next.
    std::string text(time.bytes);
    constexpr std::size_t dayLength = 10;
    const Value day = Value::ofText(std::string_view(text).substr(0, dayLength));
    const bool late = text.size() >= dayLength && text[7] == '-' && text.substr(8, 2) > "28";
    if (late && call("date", {day, Value::ofText("+0 days")}).values().front() != day) {
        return false;
    }
    const std::size_t fraction = text.find(".999");
    if (fraction == std::string::npos) {
        return true;
    }
    text.erase(fraction + 4, text.find_first_not_of("0123456789", fraction + 4) - (fraction + 4));
    time = Value::ofText(text);
    return call(function, arguments).values().front() == result;
}

bool ExpressionChecker::isDoubtful(const Value& input) const {
    switch (input.type) {
    case ValueType::Real: // A last digit of 5 may be rounded either way.
        return m_makesText && (m_computesReals || !isShort(input.real) ||
                               (m_formatsReals && fmt::format("{}", input.real).ends_with('5')));
    case ValueType::Text:
        return (m_formatsReals && input.bytes.find('.') != std::string_view::npos) ||
               (m_parses && hasAwkwardEscape(input.bytes));
    case ValueType::Blob:
        return m_parses;
    default:
        return false;
    }
}

bool ExpressionChecker::passes(const Row& inputs) {
    if (m_neverSure || std::ranges::any_of(inputs, [&](const Value& input) { return isDoubtful(input); })) {
        return false;
    }
    bool sure = true;
    try {
        for (int index = 0; const Value& input : inputs) {
            m_statement->bind(++index, input);
        }
        m_statement->step();
        for (int i = 0; i < m_statement->columnCount(); ++i) {
            // The last bit of a long number that was read from text depends on the release.
            const Value result = m_statement->value(i);
            sure = sure && !(m_parses && result.type == ValueType::Real && !isShort(result.real));
        }
    } catch (const Error&) {
        sure = false;
    }
    m_statement->reset();
    return sure;
}

bool ExpressionChecker::passesAllRows(sql::Database& database, const std::string& table) {
    const std::string columns = inputs().empty() ? "NULL" : sql::quotedList(inputs());
    sql::Statement rows = database.prepare(fmt::format("SELECT {} FROM main.{}", columns, sql::quoted(table)));
    for (Row row(inputs().size()); sql::nextRow(rows, row);) {
        if (!passes(row)) {
            return false;
        }
    }
    return true;
}

} // namespace redoweave::sqlite
