#pragma once

#include "engine/base/Sqlite.h"
#include "engine/base/notices/Storage.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

/// The usual ways of running a SQLite statement, each in one call. `arguments` are bound as by Statement::with(), and
/// no statement is left open. They throw Error, and run on the thread that uses the database.
namespace redoweave::sql {

void run(Database& database, std::string_view text, const auto&... arguments) {
    database.prepare(text).with(arguments...).run();
}

/// As run(), but the statement stays prepared.
void runCached(Database& database, const std::string& text, const auto&... arguments) {
    database.cached(text).with(arguments...).run();
}

/// Whether a query, whose parameters are bound, has a row.
inline bool hasRow(Statement& query) {
    const bool found = query.step();
    query.reset();
    return found;
}

bool hasRow(Database& database, std::string_view text, const auto&... arguments) {
    return database.prepare(text).with(arguments...).step();
}

/// The first column of each of a query's rows.
inline std::vector<std::string> textsOf(Statement& query) {
    std::vector<std::string> texts;
    while (query.step()) {
        texts.emplace_back(query.text(0));
    }
    return texts;
}

std::vector<std::string> textsOf(Database& database, std::string_view text, const auto&... arguments) {
    return textsOf(database.prepare(text).with(arguments...));
}

/// The first column of a query's first row, if it has one.
std::optional<std::string> findText(Database& database, std::string_view text, const auto&... arguments) {
    Statement query = database.prepare(text);
    return query.with(arguments...).step() ? std::optional(std::string(query.text(0))) : std::nullopt;
}

/// Steps a query, and fills `row` with as many columns as that has room for. Returns false after the last row.
inline bool nextRow(Statement& query, std::vector<Value>& row) {
    const bool found = query.step();
    for (std::size_t i = 0; found && i < row.size(); ++i) {
        row[i] = query.value(static_cast<int>(i));
    }
    return found;
}

/// Runs `work`, and returns false where SQLite refuses one of its statements. Other failures, such as a full disk,
/// are thrown.
bool isAccepted(const auto& work) {
    try {
        work();
        return true;
    } catch (const Error& error) {
        return notices::statementFailed.matches(error.notice()) ? false : throw error;
    }
}

/// Opens an empty database whose temporary tables spill to a file as they grow, and runs `definitions` in it. Nothing
/// in it can be rolled back.
inline Database scratchDatabase(const std::string& definitions) {
    Database database;
    database.execute("PRAGMA temp_store = FILE; PRAGMA temp.journal_mode = OFF; BEGIN;" + definitions);
    return database;
}

/// Such as `"a", "b"`.
inline std::string quotedList(std::vector<std::string> names) {
    std::ranges::transform(names, names.begin(), quoted);
    return fmt::format("{}", fmt::join(names, ", "));
}

} // namespace redoweave::sql
