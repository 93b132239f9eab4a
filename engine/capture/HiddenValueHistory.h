#pragma once

#include "engine/base/Sqlite.h"
#include "engine/capture/BorrowingDetector.h"

namespace redoweave {

/// Hashes of the values that hidden columns have had, in the file `hidden-values`. A server shows only its present, so
/// without them a migration could copy a value and erase the original before capture looks.
///
/// It holds *readings* of each column from its table, and what the log has brought between and since. Used by the
/// capture's thread. Throws Error.
class HiddenValueHistory {
public:
    /// The file is made only once there is a value to keep. The clock must outlive it.
    HiddenValueHistory(const std::filesystem::path& folder, const Clock& clock);

    /// Notes the hidden values that a change writes.
    void note(const RowChange& change, const DownstreamRules::Hidden& hidden);
    /// Makes all that was noted durable. Call it before a checkpoint.
    void flush();

    /// Reads the native originals that have no reading yet. Call it at the log's end: after a change of the schema or
    /// the rules, and when it is due, which is each hour.
    void review(const std::vector<ProtectedTable>& originals, Source& source);
    [[nodiscard]] bool isReviewDue() const { return m_clock.now() >= m_nextReview; }
    /// Reads one of the tables that the review found the log to lack or to have outgrown. Changes flow between two.
    void readNext(Source& source);
    void forgetSuperseded(); ///< The values from before each column's last reading that is a day old.

    /// Gets the hashOf() a comparableFormOf(). A value may recur, and `row` then tells most other rows from its own.
    using Visitor = std::function<void(const std::string& column, std::uint64_t hash, std::uint8_t row)>;
    /// Visits the values of a table's hidden columns, under all their names.
    void forEach(const DownstreamRules::Hidden& hidden, const Visitor& visit);

private:
    using ColumnName = std::pair<std::string, std::string>; ///< With its table's.

    sql::Database& database();
    /// Returns whether enough has gathered to be written.
    bool add(const TableShape& shape, const Row& before, const Row& after, const DownstreamRules::Hidden& hidden);
    void write(Time time, bool isReading);
    void read(const ProtectedTable& original, Source& source, bool mustRead);

    std::filesystem::path m_file;
    const Clock& m_clock;
    Time m_nextReview;
    std::vector<ProtectedTable> m_due;
    std::uint64_t m_rowsEach = 0; ///< How many rows are read of an uncaptured table.
    std::optional<sql::Database> m_database;
    std::map<ColumnName, ByteWriter> m_unwritten;
};

} // namespace redoweave
