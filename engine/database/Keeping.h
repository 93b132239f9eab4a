#pragma once

#include "engine/support/Sqlite.h"

namespace redoweave {

/// What a target's column makes of the values that are stored in it. The numbers are sent between sites.
enum class Keeping : std::uint8_t {
    AsIs,
    TextAffinity, ///< SQLite's, like the next two.
    NumericAffinity,
    RealAffinity,
    Integer, ///< PostgreSQL's, like the rest.
    Float4,
    Float8,
    Decimal,
    Bytes,
    Text,
    Parsed, ///< The server reads the text and prints it in a form of its own, which only it can tell.
};

/// Gives one form to all the values that a column keeps as the same. Used by one thread.
class Keeper {
public:
    /// A value that the column would refuse stays as it is. The result's bytes are the value's, or else in `bytes`.
    Value kept(Keeping keeping, const Value& value, std::string& bytes) {
        return staysAsIs(keeping, value.type) ? value : converted(keeping, value, bytes);
    }

private:
    static bool staysAsIs(Keeping keeping, ValueType type) {
        switch (type) {
        case ValueType::Integer:
            return keeping == Keeping::NumericAffinity || keeping == Keeping::Integer || keeping == Keeping::AsIs;
        case ValueType::Real:
            return keeping == Keeping::Float8 || keeping == Keeping::AsIs;
        case ValueType::Text:
            return keeping == Keeping::TextAffinity || keeping >= Keeping::Text || keeping == Keeping::AsIs;
        default:
            return type != ValueType::Text16;
        }
    }

    Value converted(Keeping keeping, const Value& value, std::string& bytes);
    Value storedBySqlite(Keeping keeping, const Value& value, std::string& bytes);

    std::optional<sql::Database> m_bench;
};

} // namespace redoweave
