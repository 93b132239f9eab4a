#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/backends/postgres/Values.h"
#include "engine/base/Bytes.h"
#include "engine/base/SqlQueries.h"

namespace redoweave::postgres {

/// What the catalog says of a column besides its definition.
struct Attribute {
    int number = 0; ///< attnum, which its table never reuses.
    Oid type = 0;
    int modifier = -1;
    TypeKind kind = TypeKind::Other;
    std::uint32_t version = 0; ///< The id of the transaction that last altered the column.
    /// The labels of the enumerations in the column's type. A label keeps its OID when it is renamed.
    std::map<Oid, std::string> labels;
};

/// A relation that holds rows: a plain table itself, or a partition.
struct Leaf {
    std::string name;    ///< Quoted and qualified.
    Oid file = 0;        ///< relfilenode, which changes when the relation is truncated or rewritten.
    char identity = 'd'; ///< relreplident: (d)efault, (n)othing, (f)ull or (i)ndex.
    Oid identityIndex = 0;
    bool identified = false;  ///< Its replica identity tells which row an update or a delete means.
    bool createdEmpty = true; ///< It was created as a partition, and not attached with rows.
    Oid membership = 0;       ///< The OID of its entry in our publication, or of its table's. 0 for none.
    std::string blocker;      ///< Someone else's publication that would refuse its updates under a FULL identity.
    bool rewritten = false;   ///< Its rows may have changed without the log: see markRewritten().
};

/// A table's definition as the system catalog has it at one moment, with its indexes and partitions. A plain value.
struct CatalogTable {
    Oid oid = 0;
    SchemaObject object;               ///< Without its SQL, which definitionOf() adds.
    std::vector<Attribute> attributes; ///< One for each of its columns.
    /// Indexes and constraints. The `key` of each lists its columns, where SQLite has an equivalent index.
    std::map<Oid, SchemaObject> indexes;
    std::map<Oid, Leaf> leaves;
    int lastAttribute = 0;              ///< The highest attribute number so far.
    int lastDropped = 0;                ///< The highest attribute number of a dropped column.
    Lsn skipUntil = 0;                  ///< Changes that commit before this position are skipped: a copy brings them.
    std::optional<Notice> unloggedRows; ///< Names a partition whose changes are not in the log.

    [[nodiscard]] const std::string& name() const { return object.name; }
    [[nodiscard]] std::string sqlName() const { return quotedName(object.schema, bareName(object.schema, name())); }
    [[nodiscard]] bool partitioned() const { return !object.native->definition.empty(); }
    /// The FROM item for the table's rows, without those of tables that inherit from it.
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

using CatalogTables = std::map<Oid, CatalogTable>;

/// A table or an index as LCRs carry it, with its definition in SQLite's dialect. `sources` are an alteration's
/// columnSources: a column that has none is new, and its default is then the value that existing rows got.
SchemaObject definitionOf(const CatalogTable& table, const std::vector<std::optional<std::size_t>>& sources = {});
SchemaObject definitionOf(const CatalogTable& table, const SchemaObject& index);

using sql::quotedList;

/// `key` names the columns by which the log finds a row.
TableShape shapeOf(const CatalogTable& table, const std::vector<std::string>& key);

void encode(ByteWriter& out, const CatalogTable& table);
CatalogTable decodeTable(ByteReader& in);

} // namespace redoweave::postgres
