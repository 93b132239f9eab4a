#pragma once

#include "engine/support/Bytes.h"

#include <map>

namespace redoweave {

/// Says that a table or a virtual table holds values of another table, from which the application has copied them.
struct Borrowing {
    /// The numbers are stored.
    enum class Kind : std::uint8_t {
        Rows,   ///< Its rows are the original's, as in the scratch table of a rebuild.
        Values, ///< One of its columns has values of one of the original's.
        Index,  ///< It is a virtual table that is built from the original, or a part or a user of such a one.
    };

    Kind kind = Kind::Rows;
    std::string borrower;             ///< The column for Values, and the virtual table for Index.
    std::vector<std::string> tables;  ///< Every name under which a rule may know the original.
    std::vector<std::string> columns; ///< The same for those of the original's columns that are concerned.
    bool fromFirstRow = false;        ///< No row of the table was sent before this was known.

    bool operator==(const Borrowing&) const = default;
};

/// Where a table's values have been before. It travels with each of the table's changes, so that every element's rules
/// can follow a rename or a copy and still remember nothing. A capture records only what some rule cares about.
struct Ancestry {
    std::vector<std::string> formerNames;                          ///< Oldest first.
    std::map<std::string, std::vector<std::string>> formerColumns; ///< By the present name; oldest first.
    std::vector<Borrowing> borrowings;

    [[nodiscard]] bool empty() const { return formerNames.empty() && formerColumns.empty() && borrowings.empty(); }
    [[nodiscard]] std::vector<std::string> formerNamesOf(const std::string& column) const;
    bool operator==(const Ancestry&) const = default;
};

/// By the present name of a table, a virtual table, a view or a trigger.
using Ancestries = std::map<std::string, Ancestry>;

void encode(ByteWriter& out, const Ancestry& ancestry);
void encode(ByteWriter& out, const Ancestries& ancestries);
Ancestry decodeAncestry(ByteReader& in);
Ancestries decodeAncestries(ByteReader& in);

} // namespace redoweave
