#pragma once

#include "engine/platform/File.h"

/// Exclusive whole-file locks (flock), held until the File closes or its process dies. Thread-safe; they throw Error.
namespace redoweave {

/// Blocks until the lock is taken.
void lockFile(const File& file);

/// Returns false at once if another open file holds the lock.
[[nodiscard]] bool tryLockFile(const File& file);

} // namespace redoweave
