#include "engine/backends/postgres/CatalogTable.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/Lists.h"
#include "engine/base/MemberCoding.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/model/LcrCodec.h"
#include "engine/model/ValueText.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace redoweave::postgres {
namespace {

std::string sqliteLiteralOf(TypeKind kind, const std::string& text) {
    std::string bytes;
    const Value value = valueOf(kind, text, bytes);
    switch (value.type) {
    case ValueType::Integer:
        return std::to_string(value.integer);
    case ValueType::Real:
        return std::isinf(value.real) ? (value.real > 0 ? "9e999" : "-9e999") : digitsOf(value.real);
    case ValueType::Blob:
        return "x'" + hexOf(value.bytes) + "'";
    default:
        return literal(value.bytes);
    }
}

ValueForm formOf(TypeKind kind) {
    switch (kind) {
    case TypeKind::Boolean:
        return ValueForm::Boolean;
    case TypeKind::Decimal:
        return ValueForm::Decimal;
    case TypeKind::Other:
    case TypeKind::WholeMoney:
    case TypeKind::MilliMoney:
        return ValueForm::Opaque;
    default:
        return ValueForm::Plain;
    }
}

void encodeObject(ByteWriter& out, const SchemaObject& object) {
    redoweave::encode(out, SchemaChange{std::nullopt, object});
}

SchemaObject decodeObject(ByteReader& in) {
    SchemaChange change = decodeSchemaChange(in);
    ByteReader::failIf(!change.after || !change.after->native);
    return std::move(*change.after);
}

/// No table has this OID. It marks an encoded table whose columns have labels, which come after all else.
constexpr Oid labelsFollow = 0;

} // namespace

bool CatalogTable::published() const {
    return std::ranges::all_of(leaves, [](const auto& leaf) { return leaf.second.membership != 0; });
}

bool CatalogTable::publishedAsOne() const {
    return partitioned() && !object.native->keyName.empty() && object.native->keyTiming.empty();
}

bool CatalogTable::defersUniqueness() const {
    return !object.native->keyTiming.empty() || std::ranges::any_of(indexes, [](const auto& index) {
        const std::string& definition = index.second.native->definition;
        return definition.ends_with(" DEFERRABLE") || definition.ends_with(" INITIALLY DEFERRED");
    });
}

std::optional<std::size_t> CatalogTable::columnNumbered(int number) const {
    return indexWhere(attributes, [&](const Attribute& each) { return each.number == number; });
}

std::optional<std::size_t> CatalogTable::columnNamed(const std::string& column) const {
    return indexWhere(object.columns, [&](const Column& each) { return each.name == column; });
}

bool CatalogTable::logsOldRows() const {
    return std::ranges::all_of(leaves, [](const auto& leaf) { return leaf.second.identity == 'f'; });
}

SchemaObject definitionOf(const CatalogTable& table, const std::vector<std::optional<std::size_t>>& sources) {
    SchemaObject object = table.object;
    std::vector<std::string> elements;
    for (std::size_t i = 0; i < object.columns.size(); ++i) {
        Column& column = object.columns[i];
        const TypeKind kind = table.attributes[i].kind;
        const bool added = i < sources.size() && !sources[i];
        if (!added) {
            column.native->fill.reset();
        }
        const bool notNull = column.notNull && (!added || column.native->fill);
        column.type = sqliteTypeOf(kind);
        column.defaultSql = column.native->fill ? sqliteLiteralOf(kind, *column.native->fill) : "";
        column.sql = fmt::format("{} {}{}{}{}", sql::quoted(column.name), column.type, notNull ? " NOT NULL" : "",
                                 column.defaultSql.empty() ? "" : " DEFAULT ", column.defaultSql);
        elements.push_back(column.sql);
    }
    if (!object.key.empty()) {
        elements.push_back("PRIMARY KEY (" + quotedList(object.key) + ")");
    }
    object.sql = fmt::format("CREATE TABLE {}({})", sql::quoted(object.name), fmt::join(elements, ", "));
    return object;
}

SchemaObject definitionOf(const CatalogTable& table, const SchemaObject& index) {
    SchemaObject object = index;
    object.table = table.name();
    object.schema = table.object.schema;
    for (const Column& column : table.object.columns) {
        object.columns.push_back({column.name});
    }
    object.native->generated = table.object.native->generated;
    if (!index.key.empty()) {
        object.sql =
            fmt::format("CREATE {}INDEX {} ON {}({})", index.native->kind == NativeObject::Kind::Index ? "" : "UNIQUE ",
                        sql::quoted(index.name), sql::quoted(table.name()), quotedList(index.key));
    }
    object.key.clear();
    return object;
}

TableShape shapeOf(const CatalogTable& table, const std::vector<std::string>& key) {
    SchemaObject object = table.object;
    object.key = key;
    const TableShape plain = redoweave::shapeOf(object);
    TableTraits traits{.schema = object.schema};
    for (const Attribute& attribute : table.attributes) {
        const bool decimal = attribute.kind == TypeKind::Decimal;
        traits.comparisons.push_back(
            {decimal ? Affinity::Numeric : sql::affinityOf(sqliteTypeOf(attribute.kind), false)});
        traits.forms.push_back(formOf(attribute.kind));
    }
    return {table.name(), plain.columns(), plain.key(), {}, false, std::move(traits)};
}

/// Without the labels.
void members(auto& io, Attribute& attribute) {
    code(io, Signed{attribute.number}, attribute.type, Signed{attribute.modifier},
         UpTo{attribute.kind, TypeKind::MilliMoney}, attribute.version);
}

void members(auto& io, Leaf& leaf) {
    code(io, leaf.file, leaf.membership);
}

void encode(ByteWriter& out, const CatalogTable& table) {
    const bool labelled =
        std::ranges::any_of(table.attributes, [](const Attribute& attribute) { return !attribute.labels.empty(); });
    if (labelled) {
        out.number(labelsFollow);
    }
    out.number(table.oid);
    encodeObject(out, table.object);
    for (const Attribute& attribute : table.attributes) {
        code(out, attribute);
    }
    out.number(table.indexes.size());
    for (const auto& [oid, index] : table.indexes) {
        out.number(oid);
        encodeObject(out, index);
    }
    code(out, table.leaves, Signed{table.lastAttribute}, table.skipUntil);
    for (std::size_t i = 0; labelled && i < table.attributes.size(); ++i) {
        code(out, table.attributes[i].labels);
    }
}

CatalogTable decodeTable(ByteReader& in) {
    const auto first = decoded<Oid>(in);
    const bool labelled = first == labelsFollow;
    CatalogTable table{labelled ? decoded<Oid>(in) : first, decodeObject(in)};
    for (const Column& column : table.object.columns) {
        ByteReader::failIf(!column.native);
        code(in, table.attributes.emplace_back());
    }
    for (std::size_t left = in.count(); left > 0; --left) {
        const auto index = decoded<Oid>(in);
        table.indexes[index] = decodeObject(in);
    }
    code(in, table.leaves, Signed{table.lastAttribute}, table.skipUntil);
    for (std::size_t i = 0; labelled && i < table.attributes.size(); ++i) {
        code(in, table.attributes[i].labels);
    }
    return table;
}

} // namespace redoweave::postgres
