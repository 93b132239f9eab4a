#pragma once

#include "engine/database/Source.h"
#include "engine/model/StoredRow.h"
#include "engine/rules/Protection.h"

/// Finds out whether the application has copied what rules hide into another table or column. The log does not say
/// where a value came from, so this goes by names and by the values themselves.
namespace redoweave {

/// A table of which rules hide something, or which they rename.
struct Original {
    SchemaObject table;
    Protection::Hidden hidden;
};

/// Whether a value is long enough not to turn up in two places by chance.
bool isTelling(const Value& value);

/// Some rows that one transaction has written to a table.
struct Sample {
    struct Change {
        StoredRow before; ///< Empty for an insert.
        StoredRow after;
    };

    SchemaObject table;
    std::vector<std::string> columns;    ///< Those that the rows have.
    std::vector<std::string> newColumns; ///< Any value in these is searched for, and in the others only an update's.
    bool wholeRows = false;              ///< The rows may all be another table's.
    std::vector<Change> changes;

    [[nodiscard]] bool hasTellingValue(std::size_t column) const;
    /// The new columns that have got a telling value.
    [[nodiscard]] std::vector<std::string> filledColumns() const;
    /// How many different telling values the column with the most of them has got.
    [[nodiscard]] std::size_t variety() const;
};

/// What a new table is a copy of by its name alone, or by taking the place of a table that is not among `present`.
std::vector<Borrowing> borrowingsByName(const SchemaObject& table, const std::vector<Original>& originals,
                                        const std::vector<SchemaObject>& present);

/// The columns that hold a hidden value of their own row, or a long part of one.
std::vector<Borrowing> borrowingsWithinRows(const Sample& sample, const Protection::Hidden& hidden);

/// What the sample has of an original's rows and hidden values. It reads the original's first 200,000 rows. Where it
/// has more, or cannot be read, a table that resembles it counts as a copy.
std::vector<Borrowing> borrowingsFrom(const Original& original, const Sample& sample, Source& source);

/// The original, hiding only the columns that `present` lacks and has no new name in the place of.
Original withVanishedColumns(Original original, const std::vector<std::string>& present);

/// Where an original's hidden values are no longer there to compare with, any of `columns` may have got them.
std::vector<Borrowing> borrowingsFromVanished(const Original& original, const std::vector<std::string>& columns);

/// What a virtual table is built from: its content table, those whose triggers fill it, and any with a hidden column of
/// the same name as one of its own. `objects` are all the source's, with their ancestries.
std::vector<Borrowing> borrowingsOfIndex(const SchemaObject& index, const std::vector<SchemaObject>& objects,
                                         const Protection& protection);

/// For a table that is a copy of `original` from its first row.
Borrowing borrowingOfRows(const SchemaObject& original, const Protection::Hidden& hidden);

} // namespace redoweave
