#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// PostgreSQL's own definitions, which travel beside those in SQLite's dialect. All SQL here is as the origin's catalog
/// prints it, with every name qualified.
namespace redoweave {

/// What a column's values stand for, where their own type does not say. The numbers are stored.
enum class ValueForm : std::uint8_t {
    Plain,
    Boolean, ///< 0 and 1.
    Decimal, ///< The digits of a number, as text.
    Opaque,  ///< The text of a type that may have no equality.
};

/// An object that must exist before a column can.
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
    std::string sequence;            ///< The one that it owns, if it is a serial.
    std::optional<std::string> fill; ///< What the rows got that were there when it was added.
    std::vector<Prerequisite> needs; ///< In an order in which they can be created.

    bool operator==(const NativeColumn&) const = default;
};

/// The log has no values for these, so they are not among a table's columns.
struct GeneratedColumn {
    std::string name;
    std::size_t position = 0; ///< Among all columns.
    NativeColumn native;      ///< Its default is the expression.
    bool stored = true;

    bool operator==(const GeneratedColumn&) const = default;
};

struct Partition {
    std::uint64_t id = 0;
    std::uint64_t parent = 0; ///< 0 for the table itself.
    std::string schema;
    std::string name;
    std::string bound;
    std::string partitioning; ///< Its own, if it has partitions too.

    bool operator==(const Partition&) const = default;
};

struct NativeObject {
    enum class Kind : std::uint8_t { Table, Index, UniqueIndex, Constraint };

    Kind kind = Kind::Table;
    /// What follows PARTITION BY, the table's name in CREATE INDEX, or the constraint's name.
    std::string definition;
    std::string keyName;   ///< Of the primary key. Empty where the table has none.
    std::string keyTiming; ///< Says whether that is deferrable.
    std::vector<GeneratedColumn> generated;
    std::vector<Partition> partitions; ///< Each after its parent.

    bool operator==(const NativeObject&) const = default;
};

/// One name for a table and its schema, which is empty for the database's default.
inline std::string qualifiedName(const std::string& schema, const std::string& table) {
    return schema.empty() ? table : schema + "." + table;
}

/// Takes the schema off such a name.
inline std::string bareName(const std::string& schema, const std::string& name) {
    return !schema.empty() && name.starts_with(schema + ".") ? name.substr(schema.size() + 1) : name;
}

} // namespace redoweave
