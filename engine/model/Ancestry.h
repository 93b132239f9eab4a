#pragma once

#include "engine/base/Bytes.h"
#include "engine/base/Lists.h"

#include <map>

namespace redoweave {

/// Records that a table or a virtual table holds values which the application copied from another table, the original.
struct Borrowing {
    /// The numbers are stored.
    enum class Kind : std::uint8_t {
        Rows,   ///< Its rows are the original's, as in the scratch table of a rebuild.
        Values, ///< One of its columns holds values of a column of the original.
        Index,  ///< It is a virtual table built from the original, or a part or a user of such a virtual table.
    };

    Kind kind = Kind::Rows;
    std::string borrower;             ///< The column for Values, and the virtual table for Index.
    std::vector<std::string> tables;  ///< Every name under which a rule may know the original.
    std::vector<std::string> columns; ///< Every name under which a rule may know the original's columns concerned.
    bool fromFirstRow = false;        ///< The borrowing was detected before any row of the table was sent.

    bool operator==(const Borrowing&) const = default;
};

/// A table's former names, its columns' former names, and the tables whose values it holds. It travels with each of the
/// table's LCRs, so that rules follow renames and copies without keeping state. A capture records only what rules need.
struct Ancestry {
    std::vector<std::string> formerNames;                          ///< Oldest first.
    std::map<std::string, std::vector<std::string>> formerColumns; ///< By the present name; oldest first.
    std::vector<Borrowing> borrowings;

    [[nodiscard]] bool empty() const { return formerNames.empty() && formerColumns.empty() && borrowings.empty(); }
    [[nodiscard]] std::vector<std::string> formerNamesOf(const std::string& column) const {
        return entryOrDefault(formerColumns, column);
    }
    bool operator==(const Ancestry&) const = default;
};

/// By the present name of a table, a virtual table, a view or a trigger.
using Ancestries = std::map<std::string, Ancestry>;

void encode(ByteWriter& out, const Ancestry& ancestry);
void encode(ByteWriter& out, const Ancestries& ancestries);
Ancestry decodeAncestry(ByteReader& in);
Ancestries decodeAncestries(ByteReader& in);

} // namespace redoweave
