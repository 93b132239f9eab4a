#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// Definitions in PostgreSQL's dialect, which travel in a SchemaObject beside those in SQLite's. All SQL here is as the
/// origin's catalog prints it, with every name qualified.
namespace redoweave {

/// How to interpret a PostgreSQL column's values, where their ValueType does not say. The numbers are stored.
enum class ValueForm : std::uint8_t {
    Plain,
    Boolean, ///< 0 and 1.
    Decimal, ///< The digits of a number, as text.
    Opaque,  ///< The text of a type that may have no equality.
};

/// An extension, type or sequence that a target must have before it can create a column.
struct Prerequisite {
    enum class Kind : std::uint8_t { Extension, Type, Sequence };

    Kind kind = Kind::Type;
    std::string schema;
    std::string name; ///< Quoted and qualified.
    std::string sql;
    std::vector<std::string> labels; ///< Of an enumeration, in order.

    bool operator==(const Prerequisite&) const = default;
};

struct NativeColumn {
    std::string type;
    std::string collation; ///< Empty for the type's own.
    std::string defaultSql;
    std::string identity;            ///< The whole clause.
    std::string sequence;            ///< The sequence that a serial column owns.
    std::optional<std::string> fill; ///< The value that existing rows got when the column was added.
    std::vector<Prerequisite> needs; ///< In an order in which they can be created.

    bool operator==(const NativeColumn&) const = default;
};

/// A generated column. The log has no values for it, so it is not among SchemaObject::columns.
struct GeneratedColumn {
    std::string name;
    std::size_t position = 0; ///< Among all columns.
    NativeColumn native;      ///< `native.defaultSql` is the generation expression.
    bool stored = true;

    bool operator==(const GeneratedColumn&) const = default;
};

struct Partition {
    std::uint64_t id = 0;
    std::uint64_t parent = 0; ///< 0 for the table itself.
    std::string schema;
    std::string name;
    std::string bound;
    std::string partitioning; ///< The partition's own PARTITION BY, if it has partitions too.

    bool operator==(const Partition&) const = default;
};

struct NativeObject {
    enum class Kind : std::uint8_t { Table, Index, UniqueIndex, Constraint };

    Kind kind = Kind::Table;
    /// The SQL that follows PARTITION BY (a table), the table's name in CREATE INDEX, or a constraint's name.
    std::string definition;
    std::string keyName;   ///< Of the primary key. Empty where the table has none.
    std::string keyTiming; ///< The primary key's DEFERRABLE clause. Empty if it is not deferrable.
    std::vector<GeneratedColumn> generated;
    std::vector<Partition> partitions; ///< Each after its parent.

    bool operator==(const NativeObject&) const = default;
};

/// "schema.table", or just the table's name if `schema` is empty, which stands for the database's default.
inline std::string qualifiedName(const std::string& schema, const std::string& table) {
    return schema.empty() ? table : schema + "." + table;
}

/// The inverse of qualifiedName(): the name without its schema.
inline std::string bareName(const std::string& schema, const std::string& name) {
    return !schema.empty() && name.starts_with(schema + ".") ? name.substr(schema.size() + 1) : name;
}

} // namespace redoweave
