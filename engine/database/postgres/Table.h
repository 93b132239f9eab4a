#pragma once

#include "engine/database/postgres/Connection.h"
#include "engine/database/postgres/Values.h"
#include "engine/support/Bytes.h"

namespace redoweave::postgres {

/// What the catalog says of a column besides its definition.
struct Attribute {
    int number = 0; ///< Never given again in its table.
    Oid type = 0;
    int modifier = -1;
    Kind kind = Kind::Other;
    std::uint32_t version = 0; ///< The transaction that last changed it.
    /// Of the enumerations in its type. A label keeps its OID when it is renamed.
    std::map<Oid, std::string> labels;
};

/// A relation that holds rows: a plain table itself, or a partition.
struct Leaf {
    std::string name; ///< Quoted and qualified.
    Oid file = 0;     ///< Changes when it is truncated or rewritten.
    char identity = 'd';
    Oid identityIndex = 0;
    bool identified = false; ///< The log tells which row an update or a delete means.
    bool born = true;        ///< It was created as a partition, and not attached with rows.
    Oid membership = 0;      ///< Its entry in our publication, or its table's. 0 for none.
    std::string objector;    ///< Another's publication that would refuse its updates if its identity were FULL.
    bool refilled = false;   ///< Its rows may have changed without the log: see markRefilled().
};

/// A table as the catalog has it at one moment. Its partitions are part of it.
struct Table {
    Oid oid = 0;
    SchemaObject object;               ///< Without its SQL, which definitionOf() adds.
    std::vector<Attribute> attributes; ///< One for each of its columns.
    /// And its constraints. Their `key` is their columns, where SQLite has the like.
    std::map<Oid, SchemaObject> indexes;
    std::map<Oid, Leaf> leaves;
    int lastAttribute = 0;
    int lastDropped = 0;                ///< The highest number of a column that is gone.
    Lsn mutedUntil = 0;                 ///< Its changes before this are left to a copy.
    std::optional<Notice> unloggedRows; ///< Names a partition whose changes are not in the log.

    [[nodiscard]] const std::string& name() const { return object.name; }
    [[nodiscard]] std::string sqlName() const { return quotedName(object.schema, bareName(object.schema, name())); }
    [[nodiscard]] bool partitioned() const { return !object.native->definition.empty(); }
    /// For a query of its rows, without those of tables that inherit from it.
    [[nodiscard]] std::string rows() const { return (partitioned() ? "" : "ONLY ") + sqlName(); }
    [[nodiscard]] bool published() const;
    /// Whether a publication lists the partitioned table, and so takes in its future partitions. That is safe only
    /// where they get a primary key that serves as their identity. Otherwise it lists each partition.
    [[nodiscard]] bool publishedAsOne() const;
    /// Whether one of its unique or exclusion constraints can be broken for a while within a transaction.
    [[nodiscard]] bool defersUniqueness() const;
    [[nodiscard]] std::optional<std::size_t> columnNumbered(int number) const;
    [[nodiscard]] std::optional<std::size_t> columnNamed(const std::string& column) const;
    /// Whether updates and deletes come with all old values.
    [[nodiscard]] bool logsOldRows() const;
};

using Tables = std::map<Oid, Table>;

/// As they travel, with their definitions in SQLite's dialect. `sources` are those of an alteration, whose new columns
/// say what the rows that were there got.
SchemaObject definitionOf(const Table& table, const std::vector<std::optional<std::size_t>>& sources = {});
SchemaObject definitionOf(const Table& table, const SchemaObject& index);

/// Such as `"a", "b"`.
std::string quotedList(std::vector<std::string> names);

/// `key` names the columns by which the log finds a row.
TableShape shapeOf(const Table& table, const std::vector<std::string>& key);

void encode(ByteWriter& out, const Table& table);
Table decodeTable(ByteReader& in);

} // namespace redoweave::postgres
