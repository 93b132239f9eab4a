#pragma once

#include "engine/base/Value.h"

#include <optional>
#include <string>

/// Pure functions that give all spellings of one JSON document, or of one UUID, the same text.
namespace redoweave {

/// The document with no spaces, its keys in order and its numbers in their shortest form. Nothing for what a parsed
/// document cannot hold: text that is no JSON, a repeated key, a NUL, or more than 500 levels.
std::optional<std::string> canonicalJson(const Value& value);

/// The 32 digits in lower case, from 16 bytes or from hexadecimal text with all of its hyphens or none.
std::optional<std::string> canonicalUuid(const Value& value);

} // namespace redoweave
