#pragma once

#include "engine/support/File.h"

/// A lock on a whole file, for one holder. It lasts until that File closes or its process dies. Failures throw Error.
namespace redoweave {

/// Waits for it.
void lockFile(const File& file);

/// False where another holds it.
[[nodiscard]] bool tryLockFile(const File& file);

} // namespace redoweave
