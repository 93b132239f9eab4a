#pragma once

#include "engine/capture/HiddenValueHistory.h"
#include "engine/capture/TableIdentities.h"

namespace redoweave {

/// Tests every value that a migration writes to its new columns against the values that rules hide. It so finds the
/// borrowings that a sample of the first rows misses: hidden values that come late or far apart, as in a table of keys
/// and values, or within a longer text. Used by the capture's thread.
class HiddenValueScanner {
public:
    /// Reads the originals from `source` and `history`, and keeps a hash of each hidden value in a temporary file.
    HiddenValueScanner(const std::vector<ProtectedTable>& originals, Source& source, HiddenValueHistory& history);

    /// Tests what a change writes to the scanned columns, and returns whether any of it is a hidden value.
    bool scan(const TableShape& shape, const Row& before, const Row& after,
              const TableIdentities::UnsearchedColumns& young);
    /// The borrowings of a table that have become more than chance since the last call.
    std::vector<Borrowing> takeFindings(const std::string& table);

private:
    struct HiddenColumn {
        std::string table;
        std::string column;
        Borrowing borrowing; ///< With no borrower.
        bool masked = false; ///< A rule hides this very column, and not just its table.
    };

    /// The different values of one hidden column that one new column has been given in close succession.
    struct Streak {
        std::set<std::uint64_t> hashes;
        std::uint64_t lastRow = 0;
        bool reported = false;
    };

    struct ScannedTable {
        std::uint64_t rows = 0;
        std::map<std::pair<std::string, std::size_t>, Streak> streaks; ///< By new column and index of hidden column.
        std::vector<Borrowing> findings;
    };

    bool test(const std::string& name, const std::string& column, const std::string& form, bool isWord, bool wasNew);

    std::vector<HiddenColumn> m_columns;
    sql::Database m_values; ///< The table `rare` has each hash with the index of its column.
    std::map<std::string, ScannedTable> m_tables;
};

} // namespace redoweave
