#pragma once

#include "engine/base/Clock.h"
#include "engine/base/Notice.h"
#include "engine/base/Value.h"
#include "engine/model/Ancestry.h"
#include "engine/model/Native.h"

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// Logical change records (LCRs), the tables that they describe, and ChangeSink. The enumerations' numbers are stored.
namespace redoweave {

using Scn = std::uint64_t; ///< A transaction's number in its stream. It only grows.

/// Identifies a stream. It is chosen at random when the capture's state is created.
using StreamId = std::uint64_t;

enum class Collation : std::uint8_t { Binary, NoCase, RightTrim };

/// How a column compares, so that a rule's expression means what it would in a query on the table.
struct ColumnComparison {
    Affinity affinity = Affinity::Blob;
    Collation collation = Collation::Binary;
};

/// What rules need to know of a table besides its name and columns.
struct TableTraits {
    std::vector<ColumnComparison> comparisons; ///< One for each column.
    std::string owner;                         ///< The virtual table whose data this table holds, if any.
    std::string originName;                    ///< The table's name at the origin, once a rule has renamed it.
    bool partial = false;            ///< The shape is of a user's LCR, which names only some columns and has no key.
    std::size_t oldOnly = 0;         ///< How many columns of a partial shape, at the end, have no new value.
    std::string schema;              ///< Empty for the database's default.
    std::vector<ValueForm> forms;    ///< One for each column of a native table. Otherwise empty.
    std::uint32_t sqliteVersion = 0; ///< Of the library that writes the source, such as 3053004. 0 if unknown.
    Ancestry ancestry;
};

/// The table metadata that a row change refers to: name, columns, key and unique indexes. Immutable.
class TableShape {
public:
    TableShape() = default;
    /// `columns` are those that can be written. `key` indexes them, and is empty where there is no key.
    TableShape(std::string name, std::vector<std::string> columns, std::vector<std::size_t> key,
               std::vector<std::vector<std::size_t>> uniques = {}, bool hasRowids = true, TableTraits traits = {});

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] const std::vector<std::string>& columns() const { return m_columns; }
    [[nodiscard]] std::vector<std::string> namesAt(const std::vector<std::size_t>& indexes) const {
        return mapEach(indexes, [this](std::size_t index) { return m_columns[index]; });
    }
    [[nodiscard]] const std::vector<std::size_t>& key() const { return m_key; }
    /// For each unique index other than the key, the columns that the index depends on.
    [[nodiscard]] const std::vector<std::vector<std::size_t>>& uniques() const { return m_uniques; }
    [[nodiscard]] bool hasRowids() const { return m_hasRowids; }
    [[nodiscard]] const TableTraits& traits() const { return m_traits; }
    /// Whether the table has a NativeObject: typed columns, a qualified name, TRUNCATE, and perhaps no old values.
    [[nodiscard]] bool isNative() const { return !m_traits.forms.empty(); }
    /// A hash of the whole shape, to be used as a cache key for what is derived from the shape.
    [[nodiscard]] std::uint64_t id() const { return m_id; }
    [[nodiscard]] TableShape withAncestry(Ancestry ancestry) const;

private:
    std::string m_name;
    std::vector<std::string> m_columns;
    std::vector<std::size_t> m_key;
    std::vector<std::vector<std::size_t>> m_uniques;
    bool m_hasRowids = true;
    TableTraits m_traits;
    std::uint64_t m_id = 0;
};

using Row = std::vector<Value>;

/// Whether `key` identifies `row`: the key has columns, and none of the row's values in them is NULL.
bool identifies(const std::vector<std::size_t>& key, const Row& row);

enum class Operation : std::uint8_t { Insert, Update, Delete, Truncate };

const char* nameOf(Operation operation);

/// Identifies the apply's rule that matched an LCR, so that the error queue can store the match. 0 for none.
using RuleMark = std::uint64_t;

/// An insert, update, delete or truncation (which has neither row). The producer owns `table` and the values' bytes.
struct RowChange {
    Operation operation = Operation::Insert;
    const TableShape* table = nullptr;
    std::int64_t rowid = 0; ///< At the origin, after the change if the row is still there.
    Row before;             ///< Empty for an insert.
    Row after;              ///< Empty for a delete.
    RuleMark rule = 0;
    /// Set if an index at the origin may refer to rowids that are not the key, so that a SQLite target must keep them.
    /// It differs from `rowid` only in an update, which may change nothing else. If unset, `rowid` is only for display.
    std::optional<std::int64_t> oldRowid;
};

struct Column {
    std::string name;
    std::string type;
    bool notNull = false;
    bool generated = false;
    std::string defaultSql;
    std::string sql; ///< The column's definition in SQLite's dialect, as are `type` and `defaultSql`.
    std::optional<NativeColumn> native;
};

enum class ObjectType : std::uint8_t { Table, VirtualTable, Index, View, Trigger };

/// The definition of a table, virtual table, index, view or trigger.
struct SchemaObject {
    ObjectType type = ObjectType::Table;
    std::string name;
    std::string table;           ///< The table that an index or a trigger is on; otherwise `name` again.
    std::string sql;             ///< The definition in SQLite's dialect. Empty if SQLite cannot express it.
    std::vector<Column> columns; ///< For an index or a trigger, those of its table.
    std::vector<std::string> key;
    std::vector<std::string> uses; ///< The tables and views that a view or a trigger names.
    std::string owner;             ///< As in TableTraits, as is `originName`.
    std::string originName;
    std::string schema; ///< Of its table. Empty for the database's default.
    std::optional<NativeObject> native;
    std::uint32_t sqliteVersion = 0; ///< As in TableTraits.
    Ancestry ancestry;               ///< For an index or a trigger, that of its table.
};

/// The rename of one label of a PostgreSQL enum type.
struct LabelRename {
    std::string type; ///< Quoted and qualified.
    std::string from;
    std::string to;
};

/// A DDL change. A create has no `before`, and a drop no `after`. A table's alteration has both, and keeps the rows.
struct SchemaChange {
    std::optional<SchemaObject> before;
    std::optional<SchemaObject> after;
    /// For each column of `after`, its index in `before`. Absent for an added column.
    std::vector<std::optional<std::size_t>> columnSources;
    bool needsCopy = false; ///< The table has rows or values at the origin that the stream has not carried.
    RuleMark rule = 0;
    bool emptied = false;             ///< The rows sent so far are no longer valid, so the copy's rows replace them.
    std::optional<Notice> unfollowed; ///< Describes a change that may lose data at a target.
    /// The table was rebuilt, so anything may have changed, not only what SQLite's ALTER TABLE can. Its rows satisfy
    /// the new constraints only at the end of the transaction.
    bool rebuilt = false;
    /// The dropped table was the scratch copy of a rebuild, and its rows live on in the original.
    bool superseded = false;
    /// Rules on the route make the target keep rows of this table that the origin has deleted.
    bool keepsRows = false;
    /// Only the ancestry has changed. Such an alteration may be of any object, not only of a table.
    bool restamped = false;
    /// Why a rule on the route withholds the table's rows until the user has decided.
    std::optional<Notice> withheld;
    std::vector<LabelRename> relabelled;
};

/// Whether an alteration drops or replaces its table's key. Renaming a key column does not count.
bool changesKey(const SchemaChange& alteration);

enum class CounterType : std::uint8_t {
    Sequence,
    UserVersion,
    ApplicationId,
    Gap, ///< Not a counter: marks a point at which the origin lost changes.
};

/// A change to a counter that a database keeps beside its rows. It travels with LCRs, but does not count as a message.
struct CounterChange {
    CounterType type = CounterType::Sequence;
    std::string table; ///< The table that owns the sequence.
    std::int64_t before = 0;
    std::int64_t after = 0;
    std::vector<std::string> formerNames; ///< Of `table`.
};

enum class PayloadKind : std::uint8_t { Json, Text, Bytes, File };

/// Which file a message carries, and which part of it.
struct FilePart {
    std::string directory;
    std::string name;
    std::uint64_t size = 0;
    std::uint64_t offset = 0;
    std::uint64_t checksum = 0; ///< Of this part's bytes, seeded with the previous part's checksum.
};

/// A user's message that is not a row change. A file is sent as one Message for each part, and rules treat all parts
/// alike. The producer owns the bytes of `body`.
struct Message {
    PayloadKind kind = PayloadKind::Json;
    std::string_view body;
    FilePart file;
    RuleMark rule = 0;

    /// False for all parts of a file but the last.
    [[nodiscard]] bool ends() const { return file.offset + body.size() >= file.size; }
};

/// Any record that a transaction can hold.
using Lcr = std::variant<RowChange, SchemaChange, CounterChange, Message>;

RuleMark ruleOf(const Lcr& lcr);
Lcr marked(Lcr lcr, RuleMark rule);

/// The table that an LCR concerns; for a view, its name. Empty for a message.
const std::string& tableOf(const Lcr& lcr);

/// The origin's name for tableOf(lcr), before rules renamed the table.
const std::string& originTableOf(const Lcr& lcr);

/// How much an LCR adds to the counts of messages.
inline std::uint64_t messagesIn(const Lcr& lcr) {
    const auto* message = std::get_if<Message>(&lcr);
    return std::holds_alternative<CounterChange>(lcr) || (message != nullptr && !message->ends()) ? 0 : 1;
}

struct TransactionHeader {
    Scn scn = 0;
    Time time;
    std::string tag;
    std::vector<std::string> path; ///< The nodes that the transaction passed before its origin captured it.
    bool copied = false;           ///< It is a copy, or a copy's writes that were captured again.
    /// How far the origin had applied other streams when the transaction committed there.
    std::map<StreamId, Scn> applied;
};

/// Receives transactions, each as begin(), its LCRs and end(), from one thread at a time. An LCR's table and bytes need
/// be valid only during the call, so a sink copies what it keeps.
class ChangeSink {
public:
    virtual ~ChangeSink() = default;

    /// An implementation either assigns its own SCNs or keeps `header.scn`.
    virtual void begin(const TransactionHeader& header) = 0;
    /// A new value may be Unchanged only where its old one is NotLogged.
    virtual void add(const RowChange& change) = 0;
    virtual void add(const SchemaChange& change) = 0;
    virtual void add(const CounterChange& change) = 0;
    /// No database log holds a Message, so the default, for sinks of a source's changes, throws Error.
    virtual void addMessage(const Message& message);
    virtual void end() = 0;

    void addAny(const Lcr& lcr);
};

/// The names of all of an object's columns, generated ones included.
inline std::vector<std::string> columnNamesOf(const SchemaObject& object) {
    return mapEach(object.columns, &Column::name);
}

/// The shape of a table's rows, as far as its definition tells it.
TableShape shapeOf(const SchemaObject& table);

} // namespace redoweave
