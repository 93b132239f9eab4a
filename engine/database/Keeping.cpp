#include "engine/database/Keeping.h"

#include "engine/database/postgres/Values.h"

#include <charconv>
#include <cmath>

namespace redoweave {
namespace {

/// True of all text that SQLite takes for a number, and of little else.
bool maySpellNumber(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" \t\n\v\f\r") + 1);
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\n\v\f\r+")));
    double number = 0;
    return !text.empty() &&
           std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size();
}

/// The commonest values of SQLite's numeric columns, which need no trip through it.
bool needsNoConversion(Keeping keeping, const Value& value) {
    if (value.type == ValueType::Real && keeping != Keeping::TextAffinity) {
        return keeping == Keeping::RealAffinity ? value != Value::ofReal(-0.0) : std::trunc(value.real) != value.real;
    }
    return value.type == ValueType::Text && !maySpellNumber(value.bytes);
}

Value storedByServer(Keeping keeping, const Value& value, std::string& bytes) {
    using postgres::Kind;
    const Kind kind = keeping == Keeping::Integer   ? Kind::Integer
                      : keeping == Keeping::Decimal ? Kind::Decimal
                      : keeping == Keeping::Float4  ? Kind::Float4
                      : keeping >= Keeping::Text    ? Kind::Text
                                                    : Kind::Float8;
    bytes.clear();
    if (!postgres::appendText({kind}, value, bytes)) {
        return value;
    }
    if (kind == Kind::Decimal && bytes.find('.') != std::string::npos) {
        bytes.erase(bytes.find_last_not_of('0') + 1);
        bytes.erase(bytes.find_last_not_of('.') + 1);
    }
    std::string unused;
    const Value stored = postgres::valueOf(kind, bytes, unused);
    return keeping == Keeping::Float4 && stored.type == ValueType::Real ? Value::ofReal(static_cast<float>(stored.real))
                                                                        : stored;
}

} // namespace

Value Keeper::converted(Keeping keeping, const Value& value, std::string& bytes) {
    if (keeping == Keeping::Bytes) {
        return value.type == ValueType::Text ? Value::ofBlob(value.bytes) : value;
    }
    if (keeping >= Keeping::Integer) {
        return storedByServer(keeping, value, bytes);
    }
    return needsNoConversion(keeping, value) ? value : storedBySqlite(keeping, value, bytes);
}

Value Keeper::storedBySqlite(Keeping keeping, const Value& value, std::string& bytes) {
    if (!m_bench) {
        m_bench.emplace().execute("CREATE TABLE bench(a, t TEXT, n NUMERIC, r REAL); BEGIN");
    }
    m_bench->cached("REPLACE INTO bench(rowid, a, t, n, r) VALUES (1, ?1, ?1, ?1, ?1)").with(value).run();
    sql::Statement& row = m_bench->cached("SELECT * FROM bench");
    row.step();
    Value stored = row.value(static_cast<int>(keeping));
    stored.bytes = bytes.assign(stored.bytes);
    row.reset();
    return stored;
}

} // namespace redoweave
