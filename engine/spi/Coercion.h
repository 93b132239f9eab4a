#pragma once

#include "engine/base/Sqlite.h"

namespace redoweave {

/// How a target's column converts the values that are stored in it. The numbers are sent between sites.
enum class Coercion : std::uint8_t {
    AsIs,
    TextAffinity, ///< SQLite's, like the next two.
    NumericAffinity,
    RealAffinity,
    Integer, ///< A server's, like the rest: see Inspector::coerce().
    Float4,
    Float8,
    Decimal,
    Bytes,
    Text,
    Parsed, ///< The server parses the text and prints it in its own form, which only the server can compute.
    // The rest bring the usual spellings of one value to one form: see canonicalValue().
    Moment,
    RoundedMoment,
    Json,
    Uuid,
    Seconds,
    Milliseconds,
    Microseconds,
    JulianDays,
};

/// Converts a value as a target's column would, so that a source's and a target's values can be compared. Not
/// thread-safe: it may open an in-memory SQLite database.
class Coercer {
public:
    /// A value that the column would refuse stays as it is. The result points into `value` or into `bytes`.
    Value coerce(Coercion coercion, const Value& value, std::string& bytes) {
        return staysAsIs(coercion, value.type) ? value : converted(coercion, value, bytes);
    }

private:
    static bool staysAsIs(Coercion coercion, ValueType type) {
        switch (type) {
        case ValueType::Integer:
            return coercion == Coercion::NumericAffinity || coercion == Coercion::Integer || coercion == Coercion::AsIs;
        case ValueType::Real:
            return coercion == Coercion::Float8 || coercion == Coercion::AsIs;
        case ValueType::Text:
            return coercion == Coercion::TextAffinity || coercion == Coercion::Text || coercion == Coercion::Parsed ||
                   coercion == Coercion::AsIs;
        case ValueType::Blob:
            return coercion != Coercion::Uuid;
        default:
            return type != ValueType::Text16;
        }
    }

    Value converted(Coercion coercion, const Value& value, std::string& bytes);
    Value storedBySqlite(Coercion coercion, const Value& value, std::string& bytes);

    std::optional<sql::Database> m_scratch;
};

} // namespace redoweave
