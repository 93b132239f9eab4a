#pragma once

#include "engine/backends/sqlite/pages/Shadow.h"
#include "engine/backends/sqlite/schema/Schema.h"
#include "engine/backends/sqlite/source/PastStates.h"
#include "engine/backends/sqlite/source/RecentChanges.h"

#include <set>

namespace redoweave::sqlite {

/// The fields of a database's header and schema that show whether it has gone back in time.
struct FileHeader {
    std::uint32_t changeCounter = 0; ///< In WAL mode it grows only with some commits, but it never falls.
    std::uint32_t schemaCookie = 0;  ///< Grows by one with each schema change, VACUUM, or restore by the backup API.
    std::uint64_t size = 0;          ///< Of the database, in bytes.
    bool autoVacuum = false;
    std::uint64_t definitions = 0; ///< A hash of all in sqlite_schema, apart from its order and its page numbers.

    explicit FileHeader(const DatabaseImage& image);
};

/// A sink that passes the difference between two states of a database on to `next`, and then judges whether the
/// application made it or a backup was restored. A database does not record a restore, so this goes by the signs in
/// docs/sqlite.md. Make one for each difference, and ask it after mining. Used by the capture's thread.
class RestoreEvidence final : public ChangeSink {
public:
    /// `before` need not outlive the constructor.
    RestoreEvidence(const DatabaseImage& before, const Schema& schema, RecentChanges recent, ChangeSink& next);

    /// Whether a commit has the form of a restore by the backup API, which writes each page and counts as one schema
    /// change. A VACUUM has that form too, as has a migration of a very small database.
    static bool rewritesFile(Shadow& before, const WalCommit& commit);

    void begin(const TransactionHeader& header) override { m_next.begin(header); }
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override;
    void end() override { m_next.end(); }

    [[nodiscard]] std::int32_t commitsUntil(const DatabaseImage& after) const; ///< By the change counter, which wraps.
    /// Whether the header rules out a restore in a file that was watched. Where something else than SQLite may have
    /// written it, which is `doubtful`, that takes a change counter that has grown.
    [[nodiscard]] bool onlyWentOn(const DatabaseImage& after, bool doubtful) const;
    /// Whether the net difference across a gap is a restore. `past` is what PastStates finds for `after`.
    /// `mayBeCopy` says that the file system would not show another file's being copied over the database.
    [[nodiscard]] bool gapWentBack(const DatabaseImage& after, PastStates::Match past, bool mayBeCopy) const;
    /// Whether a commit that rewritesFile() is a restore. `oldBytes` says that it wrote a table's page as it was, or
    /// that it leads to a past state.
    [[nodiscard]] bool commitWentBack(const DatabaseImage& after, bool oldBytes) const;
    [[nodiscard]] bool deletedRows() const { return m_operations.contains(Operation::Delete); }

private:
    struct RecentRowCounts {
        bool survivor = false;    ///< One of the recent rows is as it was mined, and no newer one has been undone.
        std::size_t reverted = 0; ///< Rows newer than any survivor that have an earlier value again.
        std::size_t gone = 0;     ///< Rows that were inserted lately, and are missing.
        std::size_t replaced = 0; ///< Rows that were inserted lately, and now have other values.
        std::size_t reused = 0;   ///< Those of the replaced rows that look like other rows under the same keys.
    };

    [[nodiscard]] RecentRowCounts countRecentRows() const;
    [[nodiscard]] bool shrank(const FileHeader& after) const { return after.size < m_before.size && !after.autoVacuum; }

    ChangeSink& m_next;
    FileHeader m_before;
    RecentChanges m_recent;
    std::map<std::uint64_t, std::optional<std::uint64_t>> m_now; ///< The new hash of each recent row that has changed.
    std::set<std::uint64_t> m_unrecognisable; ///< The recent rows that have had two unusual overwrites.
    /// The highest rowid of each table, except those whose AUTOINCREMENT counter would show a restore.
    std::map<std::string, std::int64_t> m_newestRowids;
    bool m_newestRowGone = false;
    bool m_sequenceFell = false;
    std::set<Operation> m_operations; ///< The kinds of row change that there have been.
    bool m_tableChanged = false;
    bool m_objectDefined = false; ///< An object was created or altered.
};

} // namespace redoweave::sqlite
