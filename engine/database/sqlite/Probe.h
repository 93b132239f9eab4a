#pragma once

#include "engine/database/Probe.h"

namespace redoweave::sqlite {

/// Looks at an existing database without changing it or leaving a file beside it. Throws Error.
DatabaseSummary probe(const std::filesystem::path& file);

} // namespace redoweave::sqlite
