#include "engine/spi/Coercion.h"

#include "engine/base/SqlQueries.h"
#include "engine/model/ValueText.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/ValueSpelling.h"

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

/// Recognises the commonest values of SQLite's numeric columns, which need no round trip through SQLite.
bool needsNoConversion(Coercion coercion, const Value& value) {
    if (value.type == ValueType::Real && coercion != Coercion::TextAffinity) {
        return coercion == Coercion::RealAffinity ? value != Value::ofReal(-0.0) : std::trunc(value.real) != value.real;
    }
    return value.type == ValueType::Text && !maySpellNumber(value.bytes);
}

} // namespace

Value Coercer::converted(Coercion coercion, const Value& value, std::string& bytes) {
    if (coercion == Coercion::Bytes && (value.type == ValueType::Integer || value.type == ValueType::Real)) {
        return Value::ofBlob(bytes =
                                 value.type == ValueType::Real ? digitsOf(value.real) : std::to_string(value.integer));
    }
    if (coercion == Coercion::Bytes) {
        return value.type == ValueType::Text ? Value::ofBlob(value.bytes) : value;
    }
    if (coercion > Coercion::Parsed) {
        return canonicalValue(coercion, value, bytes);
    }
    if (coercion >= Coercion::Integer) {
        for (const Backend* backend : backends()) {
            if (const std::optional<Value> stored = inspectorOf(*backend).coerce(coercion, value, bytes)) {
                return *stored;
            }
        }
        return value;
    }
    return needsNoConversion(coercion, value) ? value : storedBySqlite(coercion, value, bytes);
}

Value Coercer::storedBySqlite(Coercion coercion, const Value& value, std::string& bytes) {
    if (!m_scratch) {
        m_scratch.emplace().execute("CREATE TABLE bench(a, t TEXT, n NUMERIC, r REAL); BEGIN");
    }
    sql::runCached(*m_scratch, "REPLACE INTO bench(rowid, a, t, n, r) VALUES (1, ?1, ?1, ?1, ?1)", value);
    sql::Statement& row = m_scratch->cached("SELECT * FROM bench");
    row.step();
    Value stored = row.value(static_cast<int>(coercion));
    stored.bytes = bytes.assign(stored.bytes);
    row.reset();
    return stored;
}

} // namespace redoweave
