#pragma once

#include "engine/base/Sqlite.h"
#include "engine/capture/BorrowingDetector.h"

namespace redoweave {

/// Hashes of the values that hidden columns have had, in the file `hidden-values`. A server shows only its present, so
/// without them a migration could copy a value and erase the original before capture looks.
///
/// It holds each column's last *reading* from the table, and what the log has brought since. Earlier values stay for at
/// least a day after a reading, since a new table's rows may come late. Used by the capture's thread. Throws Error.
class HiddenValueHistory {
public:
    /// The file is made only once there is a value to keep. The clock must outlive it.
    HiddenValueHistory(const std::filesystem::path& folder, const Clock& clock);

    void note(const std::string& table, const std::string& column, const Value& value);
    /// Makes all that was noted durable. Call it before a checkpoint.
    void flush();

    /// Reads the native originals that have no reading yet. Call it when the capture has reached the log's end. Each
    /// hour it also reads those that the log lacks or has outgrown, and forgets what is superseded.
    void review(const std::vector<ProtectedTable>& originals, Source& source);
    [[nodiscard]] bool isReviewDue() const { return m_clock.now() >= m_nextReview; }

    /// Visits the hashOf() each comparableFormOf() of a table's hidden columns, under all their names. One may recur.
    void forEach(const DownstreamRules::Hidden& hidden,
                 const std::function<void(const std::string& column, std::uint64_t hash)>& visit);

private:
    using ColumnName = std::pair<std::string, std::string>; ///< With its table's.

    sql::Database& database();
    bool add(const ColumnName& column, const Value& value); ///< Returns whether enough has gathered to be written.
    void write(Time time, bool isReading);
    void read(const ProtectedTable& original, Source& source);

    std::filesystem::path m_file;
    const Clock& m_clock;
    Time m_nextReview;
    std::optional<sql::Database> m_database;
    std::map<ColumnName, ByteWriter> m_unwritten;
};

} // namespace redoweave
