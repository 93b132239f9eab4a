#include "engine/backends/postgres/target/TypeMapping.h"

#include "engine/backends/postgres/Connection.h"
#include "engine/base/Bytes.h"
#include "engine/base/SqlText.h"
#include "engine/spi/Target.h"

namespace redoweave::postgres {

std::string sqlNameOf(const std::string& schema, const std::string& table) {
    return quotedName(clipped(schema), clipped(bareName(schema, table)));
}

std::string shortened(const std::string& name) {
    constexpr std::size_t hashLength = 9;
    return clipped(name) == name
               ? name
               : fmt::format("{}_{:08x}", clipped(std::string(hashLength, ' ') + name).substr(hashLength),
                             hashOf(name) >> 32U);
}

ChosenType parseChosenType(const std::string& text) {
    ChosenType chosen{text};
    const auto take = [&](std::string_view ending) {
        const bool has = sql::folded(chosen.type).ends_with(ending);
        chosen.type.resize(chosen.type.size() - (has ? ending.size() : 0));
        return has;
    };
    const bool endsRounded = take(" rounded");
    chosen.reading.unit = take(" from seconds")        ? Unit::Seconds
                          : take(" from milliseconds") ? Unit::Milliseconds
                          : take(" from microseconds") ? Unit::Microseconds
                          : take(" from julian days")  ? Unit::JulianDays
                                                       : Unit::None;
    chosen.reading.rounded = endsRounded || take(" rounded");
    return chosen;
}

std::optional<ChosenType> chosenTypeOf(const ApplySpec& apply, const std::string& table, const std::string& column) {
    const std::string* text = columnTypeOf(apply.columnTypes, table, column);
    return text != nullptr ? std::optional(parseChosenType(*text)) : std::nullopt;
}

std::string typeForDeclared(const std::string& declared) {
    switch (sql::affinityOf(declared, false)) {
    case Affinity::Integer:
        return "bigint";
    case Affinity::Real:
        return "double precision";
    case Affinity::Blob:
        return declared.empty() ? "text" : "bytea";
    case Affinity::Numeric:
        if (sql::fits(declared, "bool*")) {
            return "boolean";
        }
        return sql::fits(declared, "num*") || sql::fits(declared, "dec*") || sql::fits(declared, "money") ? "numeric"
                                                                                                          : "text";
    default:
        return "text";
    }
}

bool belongsIn(TypeKind kind, const Value& value) {
    switch (value.type) {
    case ValueType::Integer:
        return kind == TypeKind::Integer || kind == TypeKind::Decimal ||
               (kind == TypeKind::Boolean && (value.integer == 0 || value.integer == 1));
    case ValueType::Real:
        return kind == TypeKind::Float8 || kind == TypeKind::Decimal;
    case ValueType::Blob:
        return kind == TypeKind::Bytes;
    case ValueType::Text:
        return kind == TypeKind::Text;
    default:
        return true;
    }
}

const char* typeFor(const Value& value) {
    switch (value.type) {
    case ValueType::Integer:
        return "bigint";
    case ValueType::Real:
        return "double precision";
    case ValueType::Blob:
        return "bytea";
    default:
        return "text";
    }
}

const char* widerTypeFor(TypeKind kind, const Value& value) {
    if (value.type == ValueType::Blob) {
        return "bytea";
    }
    if (kind == TypeKind::Text || kind == TypeKind::Bytes) {
        return nullptr;
    }
    if (value.type == ValueType::Text) {
        return "text";
    }
    return kind == TypeKind::Boolean && value.type == ValueType::Integer ? "bigint" : "numeric";
}

} // namespace redoweave::postgres
