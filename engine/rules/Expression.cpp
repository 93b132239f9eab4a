#include "engine/rules/Expression.h"

#include "engine/base/Error.h"
#include "engine/base/Extensions.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Extensions.h"
#include "engine/base/notices/Rules.h"
#include "engine/model/ValueText.h"
#include "engine/platform/Process.h"
#include "engine/rules/KeyedHash.h"
#include "engine/rules/RowTable.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace redoweave {
namespace {

constexpr std::string_view rowTablePrefix = "_redoweave_row_";
constexpr auto longestRun = std::chrono::seconds(1);
/// Bounds the time that one function call can take, during which nothing can cut it off.
constexpr int longestValue = 128 << 20;

bool isCalendarFunction(std::string_view name) {
    return sql::isAmong(name, {"date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"});
}

/// Whether an expression says 'now', or leaves out a calendar function's time, which means the same.
bool asksForNow(const std::vector<std::string_view>& tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::size_t close = i + (sql::sameName(tokens[i], "strftime") ? 3 : 2);
        if (sql::sameName(tokens[i], "'now'") ||
            (isCalendarFunction(tokens[i]) && close < tokens.size() && tokens[i + 1] == "(" && tokens[close] == ")")) {
            return true;
        }
    }
    return false;
}

/// A number as a column of a numeric affinity stores it.
Value storedNumber(const Value& value, Affinity affinity) {
    constexpr double limit = 9223372036854775808.0;
    if (affinity == Affinity::Real) {
        return value.type == ValueType::Integer ? Value::ofReal(static_cast<double>(value.integer)) : value;
    }
    const bool whole =
        value.type == ValueType::Real && std::abs(value.real) < limit && std::trunc(value.real) == value.real;
    return whole ? Value::ofInteger(static_cast<std::int64_t>(value.real)) : value;
}

/// Text that closes a parenthesis of ours could go on as another query.
bool staysInParentheses(std::string_view text) {
    int depth = 0;
    for (const std::string_view token : sql::tokensOf(text)) {
        depth += (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0);
        if (depth < 0 || token == ";") {
            return false;
        }
    }
    return text.find('\0') == std::string_view::npos;
}

} // namespace

Evaluator::Evaluator() {
    sql::loadExtensions(m_database);
    m_varying = concatenated(sql::varyingFunctionsOf(m_database),
                             {"random", "randomblob", "current_date", "current_time", "current_timestamp"});
    sqlite3* handle = m_database.handle();
    std::array<const char*, 3> modulesKept{"json_each", "json_tree", nullptr};
    sqlite3_drop_modules(handle, modulesKept.data());
    // A table's first use reads the schema, which the authoriser would refuse.
    m_database.execute("PRAGMA temp_store = MEMORY; SELECT 1 FROM json_each('[]'), json_tree('[]')");
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, longestValue);
    sqlite3_create_function(
        handle, "keyed_hash", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, this,
        [](sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
            static_cast<Evaluator*>(sqlite3_user_data(call))->hash(call, arguments[0], arguments[1]);
        },
        nullptr, nullptr);
    sqlite3_set_authorizer(
        handle,
        [](void* self, int action, const char* first, const char* second, const char*, const char*) {
            return static_cast<Evaluator*>(self)->authorise(action, first, second);
        },
        this);
    sqlite3_progress_handler(
        handle, 1000,
        [](void* self) {
            auto& deadline = static_cast<Evaluator*>(self)->m_deadline;
            const Duration now = threadProcessorTime();
            deadline = deadline.value_or(now + longestRun);
            return now > *deadline ? 1 : 0;
        },
        this);
}

void Evaluator::hash(sqlite3_context* call, sqlite3_value* value, sqlite3_value* key) noexcept {
    try {
        const std::string id(sql::valueOf(key).bytes);
        std::shared_ptr<const HashKey>& known = m_keys[id];
        known = known ? known : std::make_shared<HashKey>(id);
        std::string bytes;
        sql::setResult(call, known->hash(sql::valueOf(value), bytes));
    } catch (const std::exception& exception) {
        m_keyFailure = noticeOf(exception);
        sqlite3_result_error(call, "keyed_hash", -1);
    }
}

std::unique_ptr<RowTable> Evaluator::makeTable(const std::vector<Operand>& operands) {
    std::vector<Operand> all = operands;
    for (const Operand& operand : operands) {
        for (const std::string& former : operand.formerNames) {
            if (std::ranges::none_of(all, [&](const Operand& other) { return sql::sameName(other.name, former); })) {
                all.push_back({former, operand.slot, operand.comparison});
            }
        }
    }
    return std::make_unique<RowTable>(m_database, fmt::format("{}{}", rowTablePrefix, ++m_lastTable), all);
}

int Evaluator::authorise(int action, const char* first, const char* second) {
    if (!m_guarding || action == SQLITE_SELECT || action == SQLITE_RECURSIVE) {
        return SQLITE_OK;
    }
    if (action == SQLITE_FUNCTION) {
        m_callsChance = m_callsChance || sql::isAmong(second, m_varying);
        m_callsCalendar = m_callsCalendar || isCalendarFunction(second);
        return sql::isAmong(second, {"load_extension", "fts3_tokenizer"}) ? SQLITE_DENY : SQLITE_OK;
    }
    // Besides ours and the two of JSON, this database has no table but SQLite's own.
    const std::string table = action == SQLITE_READ ? sql::folded(first) : "sqlite_";
    m_reads.emplace(table, second != nullptr ? second : "");
    return table.starts_with("sqlite_") || table.starts_with("pragma_") ? SQLITE_DENY : SQLITE_OK;
}

Expression::Expression(Evaluator& evaluator, std::string text, Scope scope, std::string table,
                       const std::vector<Operand>& operands)
    : m_evaluator(evaluator), m_text(std::move(text)), m_table(std::move(table)),
      m_old(scope == Scope::Change ? evaluator.makeTable(operands) : nullptr), m_new(evaluator.makeTable(operands)) {
    if (!staysInParentheses(m_text)) {
        throw Error(notices::expressionWrong(m_text, "syntax error"));
    }
    for (const std::string_view token : sql::tokensOf(m_text)) {
        if (token.find_first_of("?:@$#") == 0) {
            throw Error(notices::expressionWrong(m_text, "parameters are not allowed"));
        }
        if (sql::folded(sql::unquoted(token)).starts_with(rowTablePrefix)) { // The row tables are private.
            throw Error(notices::expressionWrong(m_text, "no such table: " + sql::unquoted(token)));
        }
    }
    try {
        compile(scope);
    } catch (const Error& error) {
        m_evaluator.m_guarding = false;
        constexpr std::string_view lead = "no such column: ";
        const std::string& cause = error.notice().arguments.back();
        if (cause.starts_with("no such function")) {
            throw Error(notices::functionUnknown(m_text, cause));
        }
        throw Error(cause.starts_with(lead) ? notices::expressionLacksColumn(m_text, cause.substr(lead.size()), m_table)
                                            : notices::expressionWrong(m_text, cause));
    }
}

Expression::~Expression() = default;

std::unique_ptr<Expression> Expression::tolerant(Evaluator& evaluator, const std::string& text, Scope scope,
                                                 const TableShape& table, std::string& lacked) {
    std::vector<Operand> operands = operandsOf(table);
    for (std::vector<std::string> names = table.columns();; names.push_back(lacked)) {
        try {
            return std::make_unique<Expression>(evaluator, text, scope, table.name(), operands);
        } catch (const Error& error) {
            if (!notices::expressionLacksColumn.matches(error.notice())) {
                throw;
            }
            const std::string& written = error.notice().arguments.at(1);
            const bool qualified =
                scope == Scope::Change || sql::folded(written).starts_with(sql::folded(table.name()) + ".");
            lacked = qualified
                         ? written.substr(scope == Scope::Change ? written.find('.') + 1 : table.name().size() + 1)
                         : written;
            if (sql::isAmong(lacked, names) || (scope == Scope::Change && lacked == written)) {
                throw;
            }
            operands.push_back({lacked, operands.size()});
        }
    }
}

void Expression::compile(Scope scope) {
    sql::Database& database = m_evaluator.m_database;
    const std::string from = scope == Scope::Bare ? fmt::format("{} AS {}", m_new->name(), sql::quoted(m_table))
                                                  : fmt::format("{} AS old, {} AS new, (SELECT ?1 AS payload)",
                                                                m_old->name(), m_new->name());
    m_evaluator.m_deadline.reset();
    database.prepare("SELECT 1 FROM " + from);

    m_evaluator.m_guarding = true;
    m_evaluator.m_callsChance = m_evaluator.m_callsCalendar = false;
    m_evaluator.m_reads.clear();
    database.prepare(fmt::format("SELECT 1 FROM {} WHERE ({}\n)", from, m_text)); // Refuses an aggregate.
    m_statement = database.prepare(fmt::format("SELECT ({}\n) FROM {}", m_text, from));
    m_evaluator.m_guarding = false;
    m_readsPayload = scope == Scope::Change && sql::mentions(m_text, "payload");

    for (const Operand& operand : m_new->operands()) {
        const bool old = m_old && m_evaluator.m_reads.contains({m_old->name(), operand.name});
        if (old) {
            m_oldSlots.push_back(operand.slot);
        }
        if (old || m_evaluator.m_reads.contains({m_new->name(), operand.name})) {
            m_slots.push_back(operand.slot);
        }
    }
    m_varies = m_evaluator.m_callsChance || (m_evaluator.m_callsCalendar && asksForNow(sql::tokensOf(m_text)));
    m_runsAnew =
        m_evaluator.m_callsChance || m_evaluator.m_callsCalendar || m_readsPayload || sql::mentions(m_text, "select");
}

void Expression::step(const Row& before, const Row& after) {
    m_new->row = &after;
    m_new->unknown = nullptr;
    if (m_old) {
        m_old->row = &before;
        m_old->unknown = nullptr;
    }
    m_evaluator.m_deadline.reset();
    if (m_runsAnew) {
        m_statement->reset();
    }
    try {
        m_statement->step();
    } catch (const Error& error) {
        if (const std::optional<Notice> failure = std::exchange(m_evaluator.m_keyFailure, std::nullopt)) {
            throw Error(*failure);
        }
        if (const Operand* unknown = m_old && m_old->unknown != nullptr ? m_old->unknown : m_new->unknown) {
            throw Error(notices::valueNotLogged(m_table, unknown->name));
        }
        const bool late = m_evaluator.m_deadline && threadProcessorTime() > *m_evaluator.m_deadline;
        throw Error(late ? notices::expressionTooSlow(m_text, m_table)
                         : notices::expressionFailed(m_text, m_table, error.notice().arguments.back()));
    }
}

bool Expression::holds(const Row& before, const Row& after) {
    step(before, after);
    return m_statement->real(0) != 0;
}

bool Expression::holds(const Message& message) {
    std::string bytes;
    const auto holdsFor = [&](const Value& payload) {
        if (m_readsPayload) {
            m_statement->with(payload);
        }
        return holds({}, {});
    };
    try {
        return holdsFor(payloadOf(message, bytes));
    } catch (const Error& error) {
        if (message.kind == PayloadKind::Json || !notices::expressionFailed.matches(error.notice())) {
            throw;
        }
    }
    // A rule that looks into JSON finds nothing in other payloads, rather than stop at them.
    bytes = message.kind == PayloadKind::Text ? jsonString(message.body) : "null";
    return holdsFor(Value::ofText(bytes));
}

Value Expression::valueFor(const Row& row, std::string& bytes, Affinity affinity) {
    step(row, row);
    Value value = m_statement->value(0);
    if (affinity == Affinity::Text && (value.type == ValueType::Integer || value.type == ValueType::Real)) {
        value = Value::ofText(m_statement->text(0));
    }
    value.bytes = bytes.assign(value.bytes);
    if (affinity == Affinity::Text || affinity == Affinity::Blob) {
        return value;
    }
    if (value.type == ValueType::Text) {
        // The comparison converts only text that is a number all through.
        sql::Statement& number =
            m_evaluator.m_database.cached("SELECT CAST(?1 AS NUMERIC) WHERE ?1 = CAST(?1 AS NUMERIC)");
        m_evaluator.m_deadline.reset();
        value = number.with(value).step() ? number.value(0) : value;
        number.reset();
    }
    return storedNumber(value, affinity);
}

std::vector<Operand> operandsOf(const TableShape& table) {
    std::vector<Operand> operands;
    for (const std::string& name : table.columns()) {
        operands.push_back({name, operands.size(), table.traits().comparisons[operands.size()],
                            table.traits().ancestry.formerNamesOf(name)});
    }
    return operands;
}

std::vector<Operand> operandsOf(const SchemaObject& object) {
    std::size_t slot = 0;
    return mapEach(object.columns, [&](const Column& column) {
        return Operand{column.name, slot++, {}, object.ancestry.formerNamesOf(column.name)};
    });
}

} // namespace redoweave
