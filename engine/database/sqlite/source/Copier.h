#pragma once

#include "engine/database/KeyRange.h"
#include "engine/database/Source.h"
#include "engine/database/sqlite/schema/Schema.h"

namespace redoweave::sqlite {

/// Source::copy() for one image, of which `ownedPages` belong to tables.
std::vector<std::string> copyTables(const Image& image, const Schema& schema, std::uint64_t ownedPages,
                                    const std::vector<std::string>& tables, ChangeSink& sink,
                                    const Source::CopyObserver& observer, const KeyRanges& ranges = {});

} // namespace redoweave::sqlite
