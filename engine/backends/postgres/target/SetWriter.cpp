#include "engine/backends/postgres/target/SetWriter.h"

#include "engine/backends/postgres/Notices.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

/// With a backslash before each of `special`, as both COPY and an array's text take it.
template <char... special>
void appendEscaped(std::string& out, std::string_view text) {
    const auto next = [&] { return std::ranges::find_if(text, [](char c) { return ((c == special) || ...); }); };
    for (const char* at = nullptr; (at = next()) != text.end(); text = {at + 1, text.end()}) {
        const char c = *at;
        out.append(text.begin(), at).append(1, '\\').append(1, c == '\n' ? 'n' : c == '\r' ? 'r' : c == '\t' ? 't' : c);
    }
    out.append(text);
}

/// One array parameter for each of a statement's slots, with an element for each request.
Parameters arraysOf(const std::vector<const RowRequest*>& requests, const std::vector<std::size_t>& slots) {
    Parameters arrays(slots.size(), std::string());
    for (const RowRequest* request : requests) {
        for (std::size_t i = 0; i < slots.size(); ++i) {
            std::string& array = *arrays[i];
            array += array.empty() ? '{' : ',';
            if (const std::optional<std::string>& text = request->texts[slots[i]]) {
                appendEscaped<'\\', '"'>(array += '"', *text);
                array += '"';
            } else {
                array += "NULL";
            }
        }
    }
    for (std::optional<std::string>& array : arrays) {
        *array += '}';
    }
    return arrays;
}

template <typename Work>
auto refusingSet(const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw notices::serverRefused.matches(error.notice()) ? Error(notices::setRefused()) : error;
    }
}

void requireFit(bool fits) {
    if (!fits) {
        throw Error(notices::setRefused());
    }
}

void allowScans(Connection& connection, const char* setting) {
    std::string script = fmt::format("SET LOCAL enable_seqscan TO {0}; SET LOCAL enable_hashjoin TO {0}; "
                                     "SET LOCAL enable_mergejoin TO {0}; SET LOCAL enable_bitmapscan TO {0}; "
                                     "SET LOCAL enable_material TO {0}",
                                     setting);
    if (connection.version() >= 140000) {
        script += fmt::format("; SET LOCAL enable_memoize TO {}", setting);
    }
    connection.script(script);
}

} // namespace

bool SetWriter::add(const RowChange& change, WriteMode writeMode) {
    if (m_sql.hasEffects()) {
        return false;
    }
    try {
        return change.operation == Operation::Insert ? addInsert(change, writeMode) : addChange(change);
    } catch (const Error& error) {
        if (error.notice().nature() == Nature::Transient) {
            throw;
        }
        return false;
    }
}

std::string SetWriter::identityOf(const Row& before, const Row& after) const {
    std::string identity;
    const bool keyed = identifies(m_writer.key(), before);
    for (std::size_t i = 0; i < (keyed ? m_writer.key().size() : before.size()); ++i) {
        const std::size_t column = keyed ? m_writer.key()[i] : i;
        const Value& value = after.empty() || !after[column].known() ? before[column] : after[column];
        if (value.type != ValueType::Null) {
            appendText(m_sql.columns()[column].type.rules, value, identity);
        }
        identity += '\0';
    }
    return identity;
}

void SetWriter::keep(Requests& requests, RowRequest request) {
    for (const std::optional<std::string>& text : request.texts) {
        m_bytes += sizeof(text) + (text ? text->size() : 0);
    }
    requests.push_back(std::move(request));
}

bool SetWriter::addInsert(const RowChange& change, WriteMode writeMode) {
    const Row& row = change.after;
    const bool copied = isCopy(writeMode);
    const bool fresh = copied && m_writer.found() != Bookkeeping::Found::Rows;
    const bool unique = m_sql.keyEnforced() && identifies(m_writer.key(), row);
    const bool merged =
        !fresh && (copied || writeMode == WriteMode::Merge) && (copied || identifies(m_writer.key(), row));
    const bool checkedAtOrigin = fresh && change.table->isNative(); // SQLite has no deferrable keys.
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (!row[i].known() || (m_sql.isUnchecked(i) && !checkedAtOrigin) || (merged && !unique)) {
            return false;
        }
    }
    if (!m_touched.empty() && (!unique || m_freesUnique || m_touched.contains(identityOf(row, {})))) {
        flush();
    }
    if (merged || m_sql.secured()) {
        keep(merged ? m_merges : m_inserts, m_writer.requestFor(row, merged));
        return true;
    }
    const std::size_t start = m_copy.size();
    for (std::size_t i = 0; i < row.size(); ++i) {
        m_text.clear();
        if (row[i].type == ValueType::Null) {
            m_copy += "\\N";
        } else if (appendText(m_sql.columns()[i].type.rules, row[i], m_text)) {
            appendEscaped<'\\', '\n', '\r', '\t'>(m_copy, m_text);
        } else {
            m_copy.resize(start);
            return false;
        }
        m_copy += i + 1 < row.size() ? '\t' : '\n';
    }
    m_bytes += m_copy.size() - start;
    return true;
}

/// Merges the next update of a row into `first`. Returns false where its old values are not the first's new ones.
bool SetWriter::fold(RowRequest& first, RowRequest& second) const {
    const std::size_t count = m_sql.count();
    for (std::size_t i = 0; i < count; ++i) {
        if (has(first.uses, i, Assigned) && has(second.uses, i, ByValue | ByNull) &&
            first.texts[count + i] != second.texts[i]) {
            return false;
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (has(second.uses, i, Assigned)) {
            first.texts[count + i] = std::move(second.texts[count + i]);
            if (!has(first.uses, i, Assigned)) {
                first.uses[i] = second.uses[i];
                first.texts[i] = std::move(second.texts[i]);
            }
        }
    }
    return true;
}

bool SetWriter::addChange(const RowChange& change) {
    const bool update = change.operation == Operation::Update;
    std::optional<RowRequest> request = m_writer.requestFor(change);
    const auto sent = [](char use) { return (static_cast<unsigned>(use) & (ByKey | ByValue)) != 0; };
    if (!request || m_writer.needsMove(request->uses) || std::ranges::none_of(request->uses, sent)) {
        return false;
    }
    const std::string old = identityOf(change.before, {});
    const std::string now = update ? identityOf(change.before, change.after) : old;
    const bool foldable = update && old == now && m_sql.keyEnforced() && identifies(m_writer.key(), change.before);
    bool touchesUnique = false;
    for (std::size_t i = 0; i < m_sql.count(); ++i) {
        touchesUnique = touchesUnique || (m_sql.isUnique(i) && (!update || has(request->uses, i, Assigned)));
    }
    // An update that takes a unique value must come after the change that gave it up.
    if (update && touchesUnique && m_freesUnique && !m_deletes.empty()) {
        flush();
    }
    const auto earlier = m_touched.find(old);
    const bool follows = earlier != m_touched.end() && earlier->second;
    if (follows && foldable && fold(m_updates[*earlier->second], *request)) {
        m_freesUnique = m_freesUnique || touchesUnique;
        return true;
    }
    if ((earlier != m_touched.end() && (update || !follows)) || (now != old && m_touched.contains(now))) {
        flush();
    }
    m_freesUnique = m_freesUnique || touchesUnique;
    m_touched[now] = std::nullopt;
    m_touched[old] = foldable ? std::optional(m_updates.size()) : std::nullopt;
    keep(update ? m_updates : m_deletes, std::move(*request));
    return true;
}

void SetWriter::writeSet(Verb verb, const Uses& uses, const std::vector<const RowRequest*>& set) {
    const TableSql::Statement& statement = m_sql.statement(verb, uses, TableSql::Scope::Set);
    const Parameters arrays = arraysOf(set, statement.slots);
    // The planner would scan the whole table for each set, or for each row where its statistics are stale.
    const bool byIndex = verb != Verb::Insert && m_sql.findsOneRow(uses);
    if (byIndex) {
        allowScans(m_connection, "off");
    }
    m_connection.runAsync(
        statement.text, arrays,
        [&connection = m_connection, verb, byIndex, size = set.size()](const std::function<QueryResult()>& answer) {
            const QueryResult result = refusingSet(answer);
            const auto all = [&](int column) {
                return static_cast<std::size_t>(result.first().integer(column)) == size;
            };
            if (verb == Verb::Update || verb == Verb::Delete) {
                requireFit(byIndex ? result.changed == size : all(0) && all(1));
            }
            if (byIndex) {
                allowScans(connection, "DEFAULT");
            }
        });
}

void SetWriter::write(Verb verb, Requests& requests) {
    std::map<Uses, std::vector<const RowRequest*>> sets;
    for (const RowRequest& request : requests) {
        sets[request.uses].push_back(&request);
    }
    for (const auto& [uses, set] : sets) {
        // Planning a statement for a set costs more than a few rows do.
        if (constexpr std::size_t leastSet = 4; set.size() >= leastSet) {
            writeSet(verb, uses, set);
            continue;
        }
        const TableSql::Statement& statement = m_sql.statement(verb, uses, TableSql::Scope::Row);
        for (const RowRequest* request : set) {
            const QueryResult result = m_connection.cached(statement.text, request->parametersOf(statement));
            requireFit((verb != Verb::Update && verb != Verb::Delete) || result.changed == 1);
        }
    }
    requests.clear();
}

void SetWriter::flush() {
    if (std::exchange(m_bytes, 0) == 0) {
        return;
    }
    refusingSet([this] {
        if (!m_copy.empty()) {
            m_connection.copyAsync(m_sql.copy(), std::exchange(m_copy, {}), refusingSet<std::function<QueryResult()>>);
        }
        write(Verb::Insert, m_inserts);
        write(Verb::InsertAbsent, m_merges);
        write(Verb::Update, m_updates);
        write(Verb::Delete, m_deletes);
    });
    m_touched.clear();
    m_freesUnique = false;
}

} // namespace redoweave::postgres
