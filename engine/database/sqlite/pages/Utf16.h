#pragma once

#include "engine/database/sqlite/pages/Image.h"
#include "engine/support/Value.h"

namespace redoweave::sqlite {

/// The text of a UTF-16 database as a value: UTF-8 wherever that loses nothing, and otherwise ValueType::Text16. The
/// value's bytes are kept in `out`.
Value textOfUtf16(std::string_view bytes, Encoding encoding, std::string& out);

} // namespace redoweave::sqlite
