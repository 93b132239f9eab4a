#pragma once

#include "engine/backends/postgres/source/LogDecoder.h"

namespace redoweave::postgres {

/// One timeline of one cluster's WAL. Positions are comparable only within a timeline and its ancestors.
struct WalTimeline {
    std::string system; ///< The system identifier, which a cluster shares with its standbys and backups.
    std::uint64_t number = 0;

    bool operator==(const WalTimeline&) const = default;
};

/// Where a PostgreSQL capture resumes. The lane commits it together with the chunks: see docs/formats/slot.md.
struct Checkpoint {
    Lsn position = 0;         ///< The log has been read up to here.
    std::uint64_t tables = 0; ///< The hash that names the file of table definitions: see storeTables().
    LogDecoder::AppliedScns appliedScns;
    WalTimeline timeline; ///< Empty where it is not known.
    /// The targets depend on the log before this position, and on nothing between it and `position`.
    Lsn delivered = 0;
    std::optional<CommitRecord> lastDelivered; ///< The last transaction before `delivered`, where that is known.
};

std::string encodeCheckpoint(const Checkpoint& checkpoint);
/// Nothing for the checkpoint of another kind of database.
std::optional<Checkpoint> decodeCheckpoint(const SourceContext& context);

/// Writes and syncs a file of table definitions, and returns the hash that names it. Older files stay until
/// removeOtherTables(), so that after a crash the last committed checkpoint still finds its own.
std::uint64_t storeTables(const std::filesystem::path& folder, const CatalogTables& tables);
CatalogTables loadTables(const std::filesystem::path& folder, std::uint64_t name);
void removeOtherTables(const std::filesystem::path& folder, std::uint64_t name);

} // namespace redoweave::postgres
