#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Just enough of SQLite's lexical rules to cut and compare CREATE TABLE statements.
namespace redoweave::sqlite {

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

/// A statement without its comments and line breaks.
std::string onOneLine(std::string_view statement);

enum class Affinity { Integer, Text, Blob, Real, Numeric };

/// How a column of this declared type converts what is stored in it.
Affinity affinityOf(std::string_view type, bool strict);

} // namespace redoweave::sqlite
