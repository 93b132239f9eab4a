#pragma once

#include "engine/model/Lcr.h"

/// Between the text in which a Connection has PostgreSQL's values, and ours: see docs/postgres-types.md.
namespace redoweave::postgres {

/// The types that need a treatment of their own. The numbers are stored.
enum class Kind : std::uint8_t {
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
    MilliMoney, ///< And with three.
};

/// What a number means where a time is wanted.
enum class Epoch : std::uint8_t { None, Seconds, Milliseconds, JulianDays };

/// All that decides whether a column keeps a value as it is.
struct ValueRules {
    Kind kind = Kind::Other;
    std::optional<int> places;         ///< After a decimal point, wherever the text has one.
    std::optional<std::size_t> length; ///< In characters.
    Epoch epoch = Epoch::None;
    char point = '.';      ///< Of `money`, in the database's locale.
    bool anyBytes = false; ///< Text need not be UTF-8: the database is SQL_ASCII, or a CodePage will judge it.
};

/// Its bytes are `text` itself, or else are kept in `bytes`.
Value valueOf(Kind kind, std::string_view text, std::string& bytes);

/// Appends the text of a value that is not NULL. Returns false where the column would change it.
bool appendText(const ValueRules& rules, const Value& value, std::string& out);

/// The type that a column of this kind is declared with in SQLite.
const char* sqliteTypeOf(Kind kind);

} // namespace redoweave::postgres
