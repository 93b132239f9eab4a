#pragma once

#include "engine/database/postgres/source/Decoder.h"

namespace redoweave::postgres {

/// Where a capture goes on from: see docs/formats/slot.md.
struct Checkpoint {
    Lsn position = 0;
    std::uint64_t tables = 0; ///< Names the file that describes them.
    Decoder::Reach reach;
};

std::string encodeCheckpoint(const Checkpoint& checkpoint);
/// Nothing for the checkpoint of another kind of database.
std::optional<Checkpoint> decodeCheckpoint(const SourceContext& context);

/// Syncs a file that describes the tables, beside any older ones, and returns what names it.
std::uint64_t storeTables(const std::filesystem::path& folder, const Tables& tables);
Tables loadTables(const std::filesystem::path& folder, std::uint64_t name);
void removeOtherTables(const std::filesystem::path& folder, std::uint64_t name);

} // namespace redoweave::postgres
