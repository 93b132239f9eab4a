#pragma once

#include "engine/model/StoredRow.h"
#include "engine/rules/DownstreamRules.h"
#include "engine/spi/Source.h"

/// Finds *borrowings*: values that rules hide, which the application has copied into another table or column. The log
/// does not say where a value came from, so these functions go by names and by the values themselves.
namespace redoweave {

class HiddenValueHistory;

/// A table of which rules hide something, or which they rename: a possible original of a borrowing.
struct ProtectedTable {
    SchemaObject table;
    DownstreamRules::Hidden hidden;
    /// It has been renamed in the open transaction, and a new table has taken a name that rules do not know it by.
    bool displaced = false;
};

/// A value that more rows have is a category, such as a status, and no secret of any one of them.
constexpr int mostOccurrences = 3;
/// This many different matching values are no coincidence, however common each is.
constexpr std::size_t valuesBeyondChance = 4;

/// Whether a value is long enough not to turn up in two places by chance.
bool isDistinctive(const Value& value);
/// Normalises a value, so that a number equals its digits, and text ignores case and separators.
std::string comparableFormOf(const Value& value);
/// Whether the form is no word or name that two tables may share by chance, but a number, an address or a token.
bool isIdentifier(const std::string& form);
/// Whether the form is a time or a key. Rows that are written together have equal ones, with no copying.
bool recursByChance(const std::string& column, const std::string& form);

/// Some rows that one transaction has written to a table.
struct ChangeSample {
    struct Change {
        StoredRow before; ///< Empty for an insert.
        StoredRow after;
    };

    SchemaObject table;
    std::vector<std::string> columns;    ///< The columns of the rows.
    std::vector<std::string> newColumns; ///< Any value in these is searched for; in other columns, only an update's.
    bool wholeRows = false;              ///< The rows may all be another table's.
    std::vector<Change> changes;

    [[nodiscard]] std::set<std::size_t> distinctiveColumns() const; ///< Those in which any row has such a value.
    /// The new columns that have been given a distinctive value.
    [[nodiscard]] std::vector<std::string> filledColumns() const;
    /// The largest number of different distinctive values that any one column has been given.
    [[nodiscard]] std::size_t variety() const;
};

/// The originals of which a new table is a copy, judging by its name, or by its replacing one that is not `present`.
std::vector<Borrowing> borrowingsByName(const SchemaObject& table, const std::vector<ProtectedTable>& originals,
                                        const std::vector<SchemaObject>& present);

/// The columns that hold a hidden value of their own row, or a long part of one.
std::vector<Borrowing> borrowingsWithinRows(const ChangeSample& sample, const DownstreamRules::Hidden& hidden);

/// The original's rows and hidden values that the sample has. Reads all of the original from `source`, and its
/// former values from `history`. If it cannot be read, a table that resembles it counts as a copy.
std::vector<Borrowing> borrowingsFrom(const ProtectedTable& original, const ChangeSample& sample, Source& source,
                                      HiddenValueHistory& history);

/// Narrows the original's hidden columns to those that are neither in `present` nor renamed to one there.
ProtectedTable withVanishedColumns(ProtectedTable original, const std::vector<std::string>& present);

/// If an original's hidden values are gone and cannot be compared, each of `columns` counts as having borrowed them.
std::vector<Borrowing> borrowingsFromVanished(const ProtectedTable& original, const std::vector<std::string>& columns);

/// What a virtual table borrows from its content table, the tables whose triggers fill it, and any table with a hidden
/// column named like one of its own. `objects` are all the source's, with their ancestries.
std::vector<Borrowing> borrowingsOfIndex(const SchemaObject& index, const std::vector<SchemaObject>& objects,
                                         const DownstreamRules& downstream);

/// For a table that is a copy of `original` from its first row.
Borrowing borrowingOfRows(const SchemaObject& original, const DownstreamRules::Hidden& hidden);

} // namespace redoweave
