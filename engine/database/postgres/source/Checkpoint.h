#pragma once

#include "engine/database/postgres/source/Decoder.h"

namespace redoweave::postgres {

struct Timeline {
    std::string system; ///< The system identifier, which a cluster shares with its standbys and backups.
    std::uint64_t number = 0;

    bool operator==(const Timeline&) const = default;
};

/// Where a capture goes on from: see docs/formats/slot.md.
struct Checkpoint {
    Lsn position = 0;
    std::uint64_t tables = 0; ///< Names the file that describes them.
    Decoder::Reach reach;
    Timeline timeline; ///< Empty where it is not known.
    /// The targets depend on the log before this position, and on nothing between it and `position`.
    Lsn delivered = 0;
    std::optional<Commit> witness; ///< The last transaction before `delivered`, where that is known.
};

std::string encodeCheckpoint(const Checkpoint& checkpoint);
/// Nothing for the checkpoint of another kind of database.
std::optional<Checkpoint> decodeCheckpoint(const SourceContext& context);

/// Syncs a file that describes the tables, beside any older ones, and returns what names it.
std::uint64_t storeTables(const std::filesystem::path& folder, const Tables& tables);
Tables loadTables(const std::filesystem::path& folder, std::uint64_t name);
void removeOtherTables(const std::filesystem::path& folder, std::uint64_t name);

} // namespace redoweave::postgres
