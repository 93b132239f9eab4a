#pragma once

#include "engine/model/Lcr.h"

/// Converts between PostgreSQL's text format, as a Connection has it, and Value: see docs/postgres-types.md.
namespace redoweave::postgres {

/// The classes of type that are converted in a way of their own. The numbers are stored.
enum class TypeKind : std::uint8_t {
    Other,
    Boolean,
    Integer,
    Float4,
    Float8,
    Decimal,
    Bytes,
    Text,
    Date,
    Timestamp,
    TimestampTz,
    WholeMoney, ///< `money` in a locale with no decimal places. With two, it is Other.
    MilliMoney, ///< `money` in a locale with three.
};

/// What a number means where a time is wanted.
enum class Epoch : std::uint8_t { None, Seconds, Milliseconds, JulianDays };

/// All that decides whether a column keeps a value as it is.
struct ValueRules {
    TypeKind kind = TypeKind::Other;
    std::optional<int> places;         ///< The most digits after any decimal point in the text.
    std::optional<std::size_t> length; ///< In characters.
    Epoch epoch = Epoch::None;
    char point = '.';      ///< The decimal point of `money` in the database's locale.
    bool anyBytes = false; ///< Text need not be UTF-8: the database is SQL_ASCII, or a CodePage will judge it.
};

/// The Value of the server's `text`. It views `text` itself or else `bytes`, so both must outlive it.
Value valueOf(TypeKind kind, std::string_view text, std::string& bytes);

/// Appends the text of a value that is not NULL. Returns false where the column would change it.
bool appendText(const ValueRules& rules, const Value& value, std::string& out);

/// The type that a column of this kind is declared with in SQLite.
const char* sqliteTypeOf(TypeKind kind);

} // namespace redoweave::postgres
