#include "engine/backends/postgres/target/NativeTypes.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/RowReading.h"
#include "engine/base/SqlText.h"
#include "engine/model/CanonicalText.h"
#include "engine/model/TimeText.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

constexpr const char* timeOfDay = "time without time zone";
constexpr const char* timestamp = "timestamp without time zone";
constexpr const char* zonedTimestamp = "timestamp with time zone";

struct Candidate {
    std::string column; ///< Quoted.
    std::string type;   ///< Empty once a value has not fitted.
    bool bytes = false;
    std::optional<std::string> defaultText;

    [[nodiscard]] std::string conversion() const {
        return fmt::format("ALTER {0} DROP DEFAULT, ALTER {0} TYPE {1} USING {2}::{1}, ALTER {0} SET DEFAULT {3}",
                           column, type, bytes ? "encode(" + column + ", 'hex')" : column,
                           defaultText ? literal(*defaultText) : "NULL");
    }
};

std::vector<Candidate> candidatesIn(Connection& connection, const std::string& table,
                                    const std::map<std::string, std::string>& columns) {
    std::vector<Candidate> candidates;
    for (const ResultRow& row : connection.run(R"(
        SELECT attname, quote_ident(attname), atttypid = 'bytea'::regtype, pg_get_expr(adbin, adrelid)
        FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
        WHERE attrelid = to_regclass($1) AND atttypid IN ('text'::regtype, 'bytea'::regtype))",
                                               {table})) {
        if (const auto wanted = columns.find(row.text(0)); wanted != columns.end()) {
            Candidate& candidate = candidates.emplace_back(Candidate{row.text(1), wanted->second, row.flag(2)});
            if (!row.isNull(3)) {
                candidate.defaultText = connection.run("SELECT " + row.text(3)).first().text(0);
                candidate.type = nativeTypeHolding(candidate.type, Value::ofText(*candidate.defaultText));
            }
        }
    }
    return candidates;
}

} // namespace

std::string nativeTypeFor(const std::string& declared, bool ofDjango) {
    static const std::map<std::string, std::string> types{
        {"date", "date"},  {"time", timeOfDay}, {"datetime", timestamp}, {"timestamp", timestamp},
        {"json", "jsonb"}, {"jsonb", "jsonb"},  {"uuid", "uuid"},        {"timestamptz", zonedTimestamp},
        {"guid", "uuid"}};
    const std::vector<std::string_view> words = sql::tokensOf(declared);
    const std::string type = words.empty() ? "" : entryOrDefault(types, sql::folded(words.front()));
    // Django keeps its times in UTC with no zone, and on PostgreSQL needs them to have one.
    const bool zoned = type == timestamp && (sql::mentions(declared, "with") || ofDjango);
    return zoned ? zonedTimestamp : type;
}

std::string nativeTypeFor(Connection& connection, const std::string& declared) {
    const std::string type = nativeTypeFor(declared, false);
    return type == timestamp ? nativeTypeFor(declared, relationNamed(connection, "public.django_migrations") != 0)
                             : type;
}

bool isNativeType(const std::string& type) {
    return type == "date" || type == timeOfDay || type == timestamp || type == zonedTimestamp || type == "jsonb" ||
           type == "uuid";
}

std::string nativeTypeHolding(const std::string& type, const Value& value) {
    if (value.type == ValueType::Null || !value.known() || type.empty()) {
        return type;
    }
    if (type == "jsonb" || type == "uuid") {
        return (type == "uuid" ? canonicalUuid(value) : canonicalJson(value)) ? type : "";
    }
    const std::optional<Moment> moment = value.type == ValueType::Text ? parseMoment(value.bytes) : std::nullopt;
    if (!moment || !moment->exact || moment->day.has_value() == (type == timeOfDay) ||
        (type == "date" && (moment->micros != 0 || moment->zone.value_or(0) != 0))) {
        return {};
    }
    return type == timestamp && moment->zone ? zonedTimestamp : type;
}

void adoptNativeTypes(Connection& connection, const std::string& table,
                      const std::map<std::string, std::string>& columns) {
    std::vector<Candidate> candidates = candidatesIn(connection, table, columns);
    if (candidates.empty()) {
        return;
    }
    Row row;
    readQuery(connection,
              fmt::format("SELECT {} FROM {}", fmt::join(mapEach(candidates, &Candidate::column), ", "), table),
              mapEach(candidates, [](const Candidate& each) { return each.bytes ? TypeKind::Bytes : TypeKind::Text; }),
              row, [&](std::size_t /*length*/) {
                  for (std::size_t i = 0; i < row.size(); ++i) {
                      candidates[i].type = nativeTypeHolding(candidates[i].type, row[i]);
                  }
                  return true;
              });
    std::erase_if(candidates, [](const Candidate& each) { return each.type.empty(); });
    const std::vector<std::string> conversions = mapEach(candidates, &Candidate::conversion);
    // Two spellings of one value may be two keys. Then that column alone stays as it is.
    if (!conversions.empty() &&
        !connection.tryRun(fmt::format("ALTER TABLE {} {}", table, fmt::join(conversions, ", ")))) {
        for (const std::string& conversion : conversions) {
            connection.tryRun(fmt::format("ALTER TABLE {} {}", table, conversion));
        }
    }
}

} // namespace redoweave::postgres
