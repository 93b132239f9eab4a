#pragma once

#include "engine/backends/sqlite/schema/Schema.h"
#include "engine/spi/KeyRange.h"
#include "engine/spi/Source.h"

namespace redoweave::sqlite {

/// Implements Source::copy() for one image: adds the definitions, rows and counters of `tables`, or of all, to the
/// sink's open transaction. `ownedPages`, the tables' page count, scales the progress. Returns the unknown names.
std::vector<std::string> copyTables(const DatabaseImage& image, const Schema& schema, std::uint64_t ownedPages,
                                    const std::vector<std::string>& tables, ChangeSink& sink,
                                    const Source::CopyObserver& observer, const KeyRanges& ranges = {});

} // namespace redoweave::sqlite
