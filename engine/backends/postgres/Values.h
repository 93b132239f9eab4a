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

/// The types of the kind Other that take more than text.
enum class Subkind : std::uint8_t { None, Interval, TimeOfDay, Uuid };

/// What a number means where a time or an interval is wanted.
enum class Unit : std::uint8_t { None, Seconds, Milliseconds, Microseconds, JulianDays };

/// What the user has said of a column's values in `column_types`.
struct Reading {
    Unit unit = Unit::None;
    bool rounded = false; ///< The column may round them to its precision.
};

/// All that decides whether a column keeps a value as it is.
struct ValueRules {
    TypeKind kind = TypeKind::Other;
    std::optional<int> places;         ///< The most digits after any decimal point in the text.
    std::optional<std::size_t> length; ///< In characters.
    Subkind subkind = Subkind::None;
    Reading reading;
    char point = '.';         ///< The decimal point of `money` in the database's locale.
    bool anyBytes = false;    ///< Text need not be UTF-8: the database is SQL_ASCII, or a CodePage will judge it.
    bool takesDigits = false; ///< A column of bytes takes a number as its digits, since it stands for one of any type.
};

/// The Value of the server's `text`. It views `text` itself or else `bytes`, so both must outlive it.
Value valueOf(TypeKind kind, std::string_view text, std::string& bytes);

/// Appends the text of a value that is not NULL. Returns false where the column would change it.
bool appendText(const ValueRules& rules, const Value& value, std::string& out);

/// Whether the value is a number that the column would take if it were told the unit.
bool lacksUnit(const ValueRules& rules, const Value& value);

/// The type that a column of this kind is declared with in SQLite.
const char* sqliteTypeOf(TypeKind kind);

} // namespace redoweave::postgres
