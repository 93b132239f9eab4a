#pragma once

#include "engine/model/Ancestry.h"
#include "engine/model/Native.h"
#include "engine/support/Clock.h"
#include "engine/support/Notice.h"
#include "engine/support/Value.h"

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// Logical change records. The numbers of the enumerations are part of the stored format.
namespace redoweave {

using Scn = std::uint64_t;

/// Born at random with a capture's state.
using StreamId = std::uint64_t;

enum class Collation : std::uint8_t { Binary, NoCase, RightTrim };

/// How a column compares, so that a rule's expression means what it would in a query on the table.
struct Comparison {
    Affinity affinity = Affinity::Blob;
    Collation collation = Collation::Binary;
};

/// What rules need to know of a table besides its name and columns.
struct TableTraits {
    std::vector<Comparison> comparisons; ///< One for each column.
    std::string owner;                   ///< The virtual table whose data it holds, if any.
    std::string originName;              ///< Its name at the origin, once a rule has renamed it.
    /// It is a user's LCR, which names only some of the table's columns, and knows no key.
    bool partial = false;
    std::size_t oldOnly = 0;         ///< How many of those, at the end, the user gave no new value.
    std::string schema;              ///< Empty for the database's default.
    std::vector<ValueForm> forms;    ///< One for each column of a table of PostgreSQL's. None for SQLite's.
    std::uint32_t sqliteVersion = 0; ///< Of the library that writes its source, as 3053004. 0 where unknown.
    Ancestry ancestry;
};

/// What a row change needs to say about its table.
class TableShape {
public:
    TableShape() = default;
    /// `columns` are those that can be written. `key` indexes them, and is empty where there is no key.
    TableShape(std::string name, std::vector<std::string> columns, std::vector<std::size_t> key,
               std::vector<std::vector<std::size_t>> uniques = {}, bool hasRowids = true, TableTraits traits = {});

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] const std::vector<std::string>& columns() const { return m_columns; }
    [[nodiscard]] const std::vector<std::size_t>& key() const { return m_key; }
    /// For each other unique index, the columns that it depends on.
    [[nodiscard]] const std::vector<std::vector<std::size_t>>& uniques() const { return m_uniques; }
    [[nodiscard]] bool hasRowids() const { return m_hasRowids; }
    [[nodiscard]] const TableTraits& traits() const { return m_traits; }
    /// Equal for equal shapes, so that what is derived from one can be cached.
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

/// Whether `key` tells this row from all others: there is one, and none of its values is NULL.
bool identifies(const std::vector<std::size_t>& key, const Row& row);

enum class Operation : std::uint8_t { Insert, Update, Delete, Truncate };

const char* nameOf(Operation operation);

/// Stands for the rule by which an apply took an LCR, so that the error queue can keep that. 0 for none.
using RuleMark = std::uint64_t;

/// Its table and the bytes of its values belong to whoever handed it out. A truncation has neither row.
struct RowChange {
    Operation operation = Operation::Insert;
    const TableShape* table = nullptr;
    std::int64_t rowid = 0; ///< At the origin, after the change if the row is still there.
    Row before;             ///< Empty for an insert.
    Row after;              ///< Empty for a delete.
    RuleMark rule = 0;
    /// Set where an index at the origin may refer to rowids that are no key, which a SQLite target must then keep.
    /// It differs from `rowid` only in an update, which may change nothing else. Without it, `rowid` is for display.
    std::optional<std::int64_t> oldRowid;
};

struct Column {
    std::string name;
    std::string type;
    bool notNull = false;
    bool generated = false;
    std::string defaultSql;
    std::string sql; ///< Its definition in SQLite's dialect, as are the type and the default.
    std::optional<NativeColumn> native;
};

enum class ObjectType : std::uint8_t { Table, VirtualTable, Index, View, Trigger };

struct SchemaObject {
    ObjectType type = ObjectType::Table;
    std::string name;
    std::string table;           ///< What an index or a trigger is on; otherwise the name again.
    std::string sql;             ///< Its definition in SQLite's dialect. Empty where that has none.
    std::vector<Column> columns; ///< For an index or a trigger, those of its table.
    std::vector<std::string> key;
    std::vector<std::string> uses; ///< The tables and views that a view or a trigger names.
    std::string owner;             ///< As in TableTraits, like the next.
    std::string originName;
    std::string schema; ///< Of its table. Empty for the database's default.
    std::optional<NativeObject> native;
    std::uint32_t sqliteVersion = 0; ///< As in TableTraits.
    Ancestry ancestry;               ///< For an index or a trigger, that of its table.
};

/// A label of one of PostgreSQL's enumerations that has been renamed.
struct LabelRename {
    std::string type; ///< Quoted and qualified.
    std::string from;
    std::string to;
};

/// A create has no `before`, and a drop no `after`. Only a table has both: it is altered and keeps its rows.
struct SchemaChange {
    std::optional<SchemaObject> before;
    std::optional<SchemaObject> after;
    /// For each column after an alteration, which one it was before, if any.
    std::vector<std::optional<std::size_t>> columnSources;
    /// The table has rows or values at the origin that the stream has not brought.
    bool needsCopy = false;
    RuleMark rule = 0;
    /// The rows that it has brought no longer hold, so those of the copy replace them.
    bool emptied = false;
    /// Names a change that may lose something at a target.
    std::optional<Notice> unfollowed;
    /// The alteration may change anything, not only what SQLite's ALTER TABLE can. The rows fit its constraints only
    /// after the rest of the transaction.
    bool rebuilt = false;
    /// The dropped table was the scratch copy of a rebuild, and its rows live on in the original.
    bool superseded = false;
    /// Rules on the way keep rows of the table at the target that the origin has deleted.
    bool keepsRows = false;
    /// Nothing has changed but the ancestry. The object need be no table.
    bool restamped = false;
    /// Why a rule on the way holds the table's rows back until the user has decided.
    std::optional<Notice> withheld;
    std::vector<LabelRename> relabelled;
};

/// Whether an alteration takes a table's key away, or gives it another.
bool changesKey(const SchemaChange& alteration);

enum class CounterType : std::uint8_t {
    Sequence,
    UserVersion,
    ApplicationId,
    Gap, ///< No number: the origin has lost changes at this point.
};

/// A number that a database keeps beside its rows. It travels with them, but is not counted as a message.
struct CounterChange {
    CounterType type = CounterType::Sequence;
    std::string table; ///< Whose sequence it is.
    std::int64_t before = 0;
    std::int64_t after = 0;
    std::vector<std::string> formerNames; ///< Of that table.
};

enum class PayloadKind : std::uint8_t { Json, Text, Bytes, File };

/// Which file a message carries, and which part of it.
struct FilePart {
    std::string directory;
    std::string name;
    std::uint64_t size = 0;
    std::uint64_t offset = 0;
    std::uint64_t checksum = 0; ///< Of this part's bytes, seeded with that of the part before.
};

/// A user's message that is no LCR. A file takes one for each part, which all look alike to rules. Its body belongs to
/// whoever handed it out.
struct Message {
    PayloadKind kind = PayloadKind::Json;
    std::string_view body;
    FilePart file;
    RuleMark rule = 0;

    /// False for all parts of a file but the last.
    [[nodiscard]] bool ends() const { return file.offset + body.size() >= file.size; }
};

/// All that a transaction can hold.
using Lcr = std::variant<RowChange, SchemaChange, CounterChange, Message>;

RuleMark ruleOf(const Lcr& lcr);
Lcr marked(Lcr lcr, RuleMark rule);

/// The table that an LCR concerns; for a view, its name. Empty for a message.
const std::string& tableOf(const Lcr& lcr);

/// The name that the origin has for that table.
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
    std::vector<std::string> path; ///< The nodes that it passed before its origin captured it.
    bool copied = false;           ///< It is a copy, or what a copy wrote at a node that captured it again.
    /// How far its origin had applied other streams when it was committed.
    std::map<StreamId, Scn> applied;
};

/// Takes the LCRs of transactions, one after another.
class ChangeSink {
public:
    virtual ~ChangeSink() = default;

    /// The sink numbers transactions itself, or keeps `header.scn`.
    virtual void begin(const TransactionHeader& header) = 0;
    /// A new value may be Unchanged only where its old one is NotLogged.
    virtual void add(const RowChange& change) = 0;
    virtual void add(const SchemaChange& change) = 0;
    virtual void add(const CounterChange& change) = 0;
    /// No log holds one, so a sink that is only for a source's changes throws Error.
    virtual void addMessage(const Message& message);
    virtual void end() = 0;

    void addAny(const Lcr& lcr);
};

/// The names of all its columns, generated ones too.
std::vector<std::string> columnNamesOf(const SchemaObject& object);

/// The shape of a table's rows, as far as its definition tells it.
TableShape shapeOf(const SchemaObject& table);

} // namespace redoweave
