#pragma once

#include "engine/support/Value.h"

#include <string>
#include <string_view>
#include <vector>

/// Just enough of SQLite's lexical rules to cut and compare CREATE statements.
namespace redoweave::sql {

/// Words, quoted names, strings and single marks, without spaces and comments. They point into `text`.
std::vector<std::string_view> tokensOf(std::string_view text);

/// A token without its quotes, if it has any.
std::string unquoted(std::string_view token);

/// A name in lower case, as a key under which SQLite's equal names meet.
std::string folded(std::string_view name);

/// Whether a name fits a pattern in which `*` stands for any text. The case of ASCII letters does not count.
bool fits(std::string_view name, std::string_view pattern);

/// Whether two statements differ only in spacing, comments and how names are quoted.
bool sameStatement(std::string_view left, std::string_view right);

/// Whether a statement has this name in it, however it is quoted.
bool mentions(std::string_view statement, std::string_view name);

/// What stands between the commas of a CREATE TABLE: its columns, then its constraints.
std::vector<std::string> tableElements(std::string_view createTable);

/// Whether a CREATE TABLE names its columns, as each one that SQLite stores does, and so runs no query.
bool listsColumns(std::string_view createTable);

/// Whether a statement's first words are these, in any case.
bool startsWithWords(std::string_view statement, const std::vector<std::string_view>& words);

/// A script cut at its semicolons, without those, and without what is empty.
std::vector<std::string> statementsOf(std::string_view script);

/// Terms joined by AND. Many stand in groups, since SQLite allows an expression less depth than a table has columns.
std::string allOf(const std::vector<std::string>& terms);

/// A statement without its comments and line breaks.
std::string onOneLine(std::string_view statement);

/// SQL without the separators that SQLite 3.46 began to allow in numbers, as in 1_000.
std::string withPlainNumbers(std::string_view text);

/// How a column of this declared type converts what is stored in it.
Affinity affinityOf(std::string_view type, bool strict);

} // namespace redoweave::sql
