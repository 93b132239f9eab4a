#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/spi/CutOverTarget.h"

namespace redoweave::postgres {

/// Gives a target the rest of a SQLite origin's schema: defaults, generated columns, checks, indexes, foreign keys and
/// views. What the target has an equivalent of is left alone, and what cannot be translated is listed. Blocks, and
/// throws Error for what is not the fault of one object.
void translateSchema(Connection& connection, const ApplySpec& apply, const CutOverOrigin& origin, Findings& findings);

} // namespace redoweave::postgres
