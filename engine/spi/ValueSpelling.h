#pragma once

#include "engine/model/StoredRow.h"
#include "engine/spi/Coercion.h"

/// A *spelling* says how an application writes times, intervals, UUIDs or JSON into a database that has no such types.
/// It follows `as` in `column_types`: see docs/postgres-types.md. These functions are pure.
namespace redoweave {

/// An entry of `column_types`, such as "TEXT as hex".
struct SpeltType {
    explicit SpeltType(const std::string& chosen);

    std::string type;
    std::string spelling; ///< Empty where the entry has none that is known. `type` is then the whole entry.
};

/// A typed database's value in this spelling, or the value itself where the spelling cannot express it. The result
/// points into `value` or into `bytes`.
Value respelt(const std::string& spelling, const Value& value, std::string& bytes);

/// The coercion under which a value equals what respelt() makes of it.
Coercion coercionOfSpelling(const std::string& spelling);

/// Does Coercer::coerce() for the coercions after Coercion::Parsed.
Value canonicalValue(Coercion coercion, const Value& value, std::string& bytes);

/// The picture, or the spelling of a UUID, that gives back the most of these values. Empty where none gives back any.
std::string commonestSpelling(const std::vector<StoredRow>& values);

} // namespace redoweave
