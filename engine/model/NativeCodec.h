#pragma once

#include "engine/base/Bytes.h"
#include "engine/model/Native.h"

/// Encodes and decodes PostgreSQL's definitions in a chunk (docs/formats/chunk.md). Malformed input throws Error.
namespace redoweave {

void encode(ByteWriter& out, const std::optional<NativeColumn>& column);
void encode(ByteWriter& out, const std::optional<NativeObject>& object);

std::optional<NativeColumn> decodeNativeColumn(ByteReader& in);
std::optional<NativeObject> decodeNativeObject(ByteReader& in);

} // namespace redoweave
