#pragma once

#include "engine/spi/DatabaseSummary.h"

namespace redoweave::sqlite {

/// Summarises an existing database's tables, keys and journal mode, without changing it or leaving a file beside it.
/// Blocks for up to a second on a lock. Uses its own connection, so any thread may call it. Throws Error.
DatabaseSummary probe(const std::filesystem::path& file);

} // namespace redoweave::sqlite
