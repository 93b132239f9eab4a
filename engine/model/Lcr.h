#pragma once

#include "engine/support/Clock.h"
#include "engine/support/Value.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

/// Logical change records. The numbers of the enumerations are part of the stored format.
namespace redoweave {

using Scn = std::uint64_t;

/// What a row change needs to say about its table.
class TableShape {
public:
    TableShape() = default;
    /// `columns` are those that can be written. `key` indexes them, and is empty where there is no key.
    TableShape(std::string name, std::vector<std::string> columns, std::vector<std::size_t> key,
               std::vector<std::vector<std::size_t>> uniques = {}, bool hasRowids = true);

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] const std::vector<std::string>& columns() const { return m_columns; }
    [[nodiscard]] const std::vector<std::size_t>& key() const { return m_key; }
    /// For each other unique index, the columns that it depends on.
    [[nodiscard]] const std::vector<std::vector<std::size_t>>& uniques() const { return m_uniques; }
    [[nodiscard]] bool hasRowids() const { return m_hasRowids; }
    /// Equal for equal shapes, so that what is derived from one can be cached.
    [[nodiscard]] std::uint64_t id() const { return m_id; }

private:
    std::string m_name;
    std::vector<std::string> m_columns;
    std::vector<std::size_t> m_key;
    std::vector<std::vector<std::size_t>> m_uniques;
    bool m_hasRowids = true;
    std::uint64_t m_id = 0;
};

using Row = std::vector<Value>;

/// Whether `key` tells this row from all others: there is one, and none of its values is NULL.
bool identifies(const std::vector<std::size_t>& key, const Row& row);

enum class Operation : std::uint8_t { Insert, Update, Delete };

/// Its table and the bytes of its values belong to whoever handed it out.
struct RowChange {
    Operation operation = Operation::Insert;
    const TableShape* table = nullptr;
    std::int64_t rowid = 0; ///< For display only.
    Row before;             ///< Empty for an insert.
    Row after;              ///< Empty for a delete.
};

struct Column {
    std::string name;
    std::string type;
    bool notNull = false;
    bool generated = false;
    std::string defaultSql;
    std::string sql; ///< Its definition in the origin's dialect.
};

enum class ObjectType : std::uint8_t { Table, VirtualTable, Index, View, Trigger };

struct SchemaObject {
    ObjectType type = ObjectType::Table;
    std::string name;
    std::string table; ///< What an index or a trigger is on; otherwise the name again.
    std::string sql;   ///< Its definition in the origin's dialect.
    std::vector<Column> columns;
    std::vector<std::string> key;
};

/// A create has no `before`, and a drop no `after`. Only a table has both: it is altered and keeps its rows.
struct SchemaChange {
    std::optional<SchemaObject> before;
    std::optional<SchemaObject> after;
    /// For each column after an alteration, which one it was before, if any.
    std::vector<std::optional<std::size_t>> columnSources;
};

enum class CounterType : std::uint8_t { Sequence, UserVersion, ApplicationId };

/// A number that a database keeps beside its rows. It travels with them, but is not counted as a message.
struct CounterChange {
    CounterType type = CounterType::Sequence;
    std::string table; ///< Whose sequence it is.
    std::int64_t before = 0;
    std::int64_t after = 0;
};

using Lcr = std::variant<RowChange, SchemaChange, CounterChange>;

/// The table that an LCR concerns; for a view, its name.
const std::string& tableOf(const Lcr& lcr);

/// How much an LCR adds to the counts of messages.
inline std::uint64_t messagesIn(const Lcr& lcr) {
    return std::holds_alternative<CounterChange>(lcr) ? 0 : 1;
}

struct TransactionHeader {
    Scn scn = 0;
    Time time;
    std::string tag;
    std::vector<std::string> path; ///< The nodes where it was applied before its origin captured it.
};

/// Takes the LCRs of transactions, one after another.
class ChangeSink {
public:
    virtual ~ChangeSink() = default;

    virtual void begin(Time committed) = 0;
    /// An update comes with every old and new value.
    virtual void add(const RowChange& change) = 0;
    virtual void add(const SchemaChange& change) = 0;
    virtual void add(const CounterChange& change) = 0;
    virtual void end() = 0;
};

} // namespace redoweave
