#pragma once

#include "engine/backends/sqlite/pages/DatabaseImage.h"
#include "engine/base/Value.h"

namespace redoweave::sqlite {

/// Converts the text of a UTF-16 database to a value: UTF-8 wherever that loses nothing, and otherwise
/// ValueType::Text16. The value borrows its bytes from `out`.
Value textOfUtf16(std::string_view bytes, Encoding encoding, std::string& out);

} // namespace redoweave::sqlite
