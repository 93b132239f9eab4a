#pragma once

#include "engine/base/Value.h"

#include <string>
#include <string_view>
#include <vector>

/// Pure functions that tokenise, split and compare SQL text, with just enough of SQLite's lexical rules for DDL.
namespace redoweave::sql {

/// Splits `text` into views of its words, quoted names, strings and punctuation marks, dropping spaces and comments.
std::vector<std::string_view> tokensOf(std::string_view text);

/// A token without its quotes, if it has any.
std::string unquoted(std::string_view token);

/// A name with its ASCII letters in lower case: a map key under which names that SQLite treats as equal coincide.
std::string folded(std::string_view name);

/// Whether a name fits a pattern in which `*` stands for any text. The case of ASCII letters does not count.
bool fits(std::string_view name, std::string_view pattern);

/// Whether two statements differ only in spacing, comments and how names are quoted.
bool sameStatement(std::string_view left, std::string_view right);

/// Whether a statement has `name` as a token, however it is quoted.
bool mentions(std::string_view statement, std::string_view name);

/// The comma-separated parts of a CREATE TABLE: its column definitions, then its constraints.
std::vector<std::string> tableElements(std::string_view createTable);

/// Whether a CREATE TABLE has a column list, as all in sqlite_schema do, and so runs no AS SELECT.
bool listsColumns(std::string_view createTable);

/// Whether a statement's first words are these, in any case.
bool startsWithWords(std::string_view statement, const std::vector<std::string_view>& words);

/// Splits a script at its semicolons, dropping the semicolons and empty statements.
std::vector<std::string> statementsOf(std::string_view script);

/// Joins terms with AND. A long list is parenthesised in groups, to stay within SQLite's limit on expression depth.
std::string allOf(const std::vector<std::string>& terms);

/// A statement without its comments and line breaks.
std::string onOneLine(std::string_view statement);

/// SQL without the separators that SQLite 3.46 began to allow in numbers, as in 1_000.
std::string withPlainNumbers(std::string_view text);

/// SQLite's affinity for a column of this declared type. `strict` says that the table is STRICT.
Affinity affinityOf(std::string_view type, bool strict);

} // namespace redoweave::sql
