#pragma once

#include <sqlite3.h>

#include <cstdint>

namespace redoweave::sqlite {

/// The version of the SQLite that we link, for messages.
inline const char* ourSqlite() {
    return sqlite3_libversion();
}

/// Whether a source's SQLite is known to differ from ours by more than a patch, and so may compute otherwise.
inline bool isOtherRelease(std::uint32_t version) {
    return version != 0 && version / 1000 != static_cast<std::uint32_t>(sqlite3_libversion_number()) / 1000;
}

} // namespace redoweave::sqlite
