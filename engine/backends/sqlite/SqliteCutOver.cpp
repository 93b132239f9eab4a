// The CutOverTarget for SQLite, and the part of SqliteInspector that serves a move.
#include "engine/backends/sqlite/SqliteInspector.h"
#include "engine/backends/sqlite/log/WalFormat.h"
#include "engine/backends/sqlite/schema/Schema.h"
#include "engine/backends/sqlite/target/CreatedObjects.h"
#include "engine/base/Clock.h"
#include "engine/base/Extensions.h"
#include "engine/base/SqlQueries.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Moves.h"
#include "engine/model/ValueText.h"
#include "engine/spi/CutOverTarget.h"
#include "engine/spi/ValueSpelling.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/Toml.h"

#include <thread>

namespace redoweave::sqlite {
namespace {

/// The unit in an entry of `column_types`, such as "interval from seconds". Empty without one.
std::string unitIn(const std::string* chosen) {
    for (const char* unit : {"seconds", "milliseconds", "microseconds", "julian days"}) {
        if (chosen != nullptr && sql::folded(*chosen).find(std::string(" from ") + unit) != std::string::npos) {
            return unit;
        }
    }
    return {};
}

ColumnContents contentsIn(sql::Database& database, const std::string& table, const std::string& column) {
    ColumnContents contents;
    const std::string query =
        fmt::format("SELECT iif(typeof({0}) = 'blob', x'', {0}) FROM {1}", sql::quoted(column), sql::quoted(table));
    for (sql::Statement rows = database.prepare(query); rows.step();) {
        contents.add(rows.value(0));
    }
    return contents;
}

/// Whether the column has values that a server's column of this `type` has made into another kind for good.
bool returnsOtherwise(sql::Database& database, const std::string& table, const std::string& column,
                      const std::string& declared, const std::string& type) {
    if (type != "bytea" &&
        ((type != "text" && !type.starts_with("numeric")) || sql::affinityOf(declared, false) != Affinity::Blob)) {
        return false;
    }
    const ColumnContents contents = contentsIn(database, table, column);
    return contents.numbers || (type == "bytea" ? contents.texts : contents.blobs);
}

class SqliteCutOver final : public CutOverTarget {
public:
    explicit SqliteCutOver(std::filesystem::path file) : m_file(std::move(file)) {}

    /// SQLite's own schema is all replicated. Of a server's, a table that an apply has created has only columns and
    /// keys.
    void completeSchema(const CutOverOrigin& origin, MoveStage stage, Findings& findings) override {
        if (stage != MoveStage::Following) {
            return;
        }
        sql::Database database = open();
        CreatedObjects created(database);
        const std::vector<std::string> triggers =
            sql::textsOf(database, "SELECT sql FROM sqlite_schema WHERE type = 'trigger'");
        for (const std::string& index :
             sql::textsOf(database, "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage = 0")) {
            const auto fillsIt = [&](const std::string& trigger) {
                return sql::isAmong(index, mapEach(sql::tokensOf(trigger), sql::unquoted));
            };
            const SchemaObject* theirs = named(origin.objects, index);
            if ((theirs == nullptr || theirs->type != ObjectType::VirtualTable) &&
                std::ranges::any_of(triggers, fillsIt)) {
                findings.push_back(notices::indexStale(index));
            }
        }
        for (const SchemaObject& object : origin.objects) {
            const bool isNamed =
                sql::hasRow(database, "SELECT 1 FROM sqlite_schema WHERE name = ? COLLATE NOCASE", object.name);
            if ((object.type == ObjectType::View || object.type == ObjectType::Trigger ||
                 object.type == ObjectType::VirtualTable) &&
                !isNamed) {
                findings.push_back(notices::objectNotCarried((object.type == ObjectType::Trigger ? "TRIGGER "
                                                              : object.type == ObjectType::View  ? "VIEW "
                                                                                                 : "VIRTUAL TABLE ") +
                                                             object.name));
            } else if (object.native && object.type == ObjectType::Index && created.has(object.table)) {
                findings.push_back(notices::objectNotCarried("CONSTRAINT " + object.table + " " + object.name));
            }
            for (const Column& column :
                 object.native&& created.has(object.name) ? object.columns : std::vector<Column>()) {
                if (column.native && !column.native->defaultSql.empty() && object.key != std::vector{column.name}) {
                    findings.push_back(notices::objectNotCarried("DEFAULT " + object.name + " " + column.name));
                }
            }
        }
    }

    void checkForeignKeys(Findings& findings) override {
        sql::Database database = open();
        for (const std::string& table :
             sql::textsOf(database, "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0")) {
            sql::isAccepted([&] { // SQLite refuses to check a key whose parent has no fitting index.
                sql::Statement orphans =
                    database.prepare("SELECT parent, count(*), '(rowid = ' || coalesce(min(\"rowid\"), '?') || ')' "
                                     "FROM pragma_foreign_key_check(?) GROUP BY fkid");
                for (orphans.with(table); orphans.step();) {
                    findings.push_back(
                        notices::rowsOrphaned(table, orphans.text(0), orphans.integer(1), orphans.text(2)));
                }
            });
        }
    }

    std::vector<AdvancedSequence> advanceSequences(const std::vector<CutOverOrigin>& /*origins*/,
                                                   const std::map<std::string, std::int64_t>& counters,
                                                   Findings& /*findings*/) override {
        sql::Database database = open();
        std::vector<AdvancedSequence> set;
        for (const auto& [wanted, value] : counters) {
            sql::Statement found = database.prepare(
                "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE");
            if (!found.with(wanted).step() || !sql::mentions(found.text(1), "AUTOINCREMENT")) {
                continue;
            }
            const std::string table(found.text(0));
            found.reset();
            sql::run(database,
                     "INSERT INTO sqlite_sequence SELECT ?1, 0 WHERE ?1 NOT IN (SELECT name FROM sqlite_sequence)",
                     table);
            sql::run(database, "UPDATE sqlite_sequence SET seq = ?2 WHERE name = ?1 AND seq < ?2", table, value);
            sql::Statement last = database.prepare("SELECT seq FROM sqlite_sequence WHERE name = ?");
            last.with(table).step();
            set.push_back({table, last.integer(0)});
        }
        return set;
    }

    ColumnTypes typesForWayBack(const std::vector<SchemaObject>& tables, const ColumnTypes& forward,
                                Findings& findings) override {
        sql::Database database = open();
        ColumnTypes types;
        std::vector<Unseen> unseen;
        std::map<std::string, std::string> usual; // By the server's type.
        for (const SchemaObject& table : tables) {
            for (const Column& column : table.columns) {
                const std::optional<std::string> declared =
                    sql::findText(database, "SELECT type FROM pragma_table_info(?) WHERE name = ? COLLATE NOCASE",
                                  table.name, column.name);
                const std::string type = declared && column.native ? column.native->type : "";
                std::string spelling =
                    type == "jsonb" ? "json" : unitIn(columnTypeOf(forward, table.name, column.name));
                const bool spelt = type == "uuid" || type == "date" || type.starts_with("time");
                if (spelling.empty() && spelt && !type.ends_with("[]")) {
                    spelling = commonestSpelling(sampleOf(database, table.name, column.name));
                    spelling.empty() ? unseen.push_back({table.name, column.name, *declared, type})
                                     : void(usual.emplace(type, spelling));
                } else if (spelling.empty() && type.starts_with("interval") &&
                           sql::affinityOf(*declared, false) == Affinity::Integer) {
                    findings.push_back(lackOfUnit({table.name, column.name, *declared, type}));
                }
                if (declared && !spelling.empty()) {
                    types[table.name][column.name] = *declared + " as " + spelling;
                }
                if (declared && returnsOtherwise(database, table.name, column.name, *declared, type)) {
                    findings.push_back(
                        notices::valuesReturnOtherwise(table.name, column.name, type == "bytea" ? "BLOB" : "TEXT"));
                }
                if (spelt && sql::isAmong(column.name, table.key)) {
                    checkSpelling(database, table.name, column.name, spelling, findings);
                }
            }
        }
        for (const Unseen& column : unseen) {
            if (column.type != "uuid" && sql::affinityOf(column.declared, false) == Affinity::Integer) {
                findings.push_back(lackOfUnit(column));
            } else {
                types[column.table][column.name] =
                    column.declared + " as " +
                    (usual.contains(column.type) ? usual[column.type] : defaultSpellingOf(column));
            }
        }
        return types;
    }

private:
    /// A column with no value yet, from which its spelling could be told.
    struct Unseen {
        std::string table;
        std::string name;
        std::string declared;
        std::string type;
    };

    static Notice lackOfUnit(const Unseen& column) {
        return notices::reverseUnitUnknown(column.table, column.name,
                                           fmt::format("column_types = {{ {} = {{ {} = \"{} from UNIT\" }} }}",
                                                       tomlString(column.table), tomlString(column.name), column.type));
    }

    static std::string defaultSpellingOf(const Unseen& column) {
        if (column.type == "uuid") {
            return sql::mentions(column.declared, "32")  ? "hex"
                   : sql::fits(column.declared, "blob*") ? "bytes"
                                                         : "uuid";
        }
        return column.type == "date"                  ? "YYYY-MM-DD"
               : column.type.starts_with("timestamp") ? "YYYY-MM-DD hh:mm:ss[.ffffff]"
                                                      : "hh:mm:ss[.ffffff]";
    }

    /// A change finds its row by the key's exact text.
    static void checkSpelling(sql::Database& database, const std::string& table, const std::string& column,
                              const std::string& spelling, Findings& findings) {
        std::string bytes;
        for (sql::Statement keys = database.prepare(
                 fmt::format("SELECT {0} FROM {1} WHERE {0} NOTNULL", sql::quoted(column), sql::quoted(table)));
             keys.step();) {
            if (const Value key = keys.value(0); spelling.empty() || respelt(spelling, key, bytes) != key) {
                findings.push_back(notices::keySpeltOtherwise(table, column, briefText(key)));
                return;
            }
        }
    }

    static std::vector<StoredRow> sampleOf(sql::Database& database, const std::string& table,
                                           const std::string& column) {
        std::vector<StoredRow> values;
        for (sql::Statement rows = database.prepare(fmt::format("SELECT {0} FROM {1} WHERE {0} NOTNULL LIMIT 200",
                                                                sql::quoted(column), sql::quoted(table)));
             rows.step();) {
            values.emplace_back(Row{rows.value(0)});
        }
        return values;
    }

    [[nodiscard]] sql::Database open() const {
        sql::Database database(m_file, sql::Open::ReadWrite);
        sql::loadExtensions(database);
        return database;
    }

    std::filesystem::path m_file;
};

} // namespace

std::unique_ptr<CutOverTarget> SqliteInspector::cutOverTarget(const std::string& location, const ApplySpec& /*apply*/,
                                                              const CheckInterrupt& /*checkInterrupt*/) const {
    return std::make_unique<SqliteCutOver>(location);
}

std::vector<SchemaObject> SqliteInspector::definitions(const std::string& location) const {
    DatabaseSummary summary = probe(location);
    Schema schema{.others = std::move(summary.others)};
    for (const TableSummary& table : summary.tables) {
        schema.tables[table.name].layout = std::make_shared<TableLayout>(TableLayout{.object = table.object});
    }
    sql::Database database(location, sql::Open::Scan);
    for (sql::Statement rows = database.prepare(
             "SELECT type = 'index', name, tbl_name, sql FROM sqlite_schema WHERE type IN ('index', 'trigger') "
             "AND sql NOTNULL AND name NOT GLOB '_redoweave*' AND tbl_name NOT GLOB '_redoweave*'");
         rows.step();) {
        schema.others.push_back({rows.integer(0) != 0 ? ObjectType::Index : ObjectType::Trigger,
                                 std::string(rows.text(1)), std::string(rows.text(2)), std::string(rows.text(3))});
    }
    relate(schema);
    return concatenated(mapEach(summary.tables, &TableSummary::object), std::move(schema.others));
}

std::map<std::string, std::int64_t> SqliteInspector::counters(const std::string& location) const {
    sql::Database database(location, sql::Open::Scan);
    std::map<std::string, std::int64_t> counters;
    if (hasTable(database, "sqlite_sequence")) {
        for (sql::Statement rows = database.prepare("SELECT name, seq FROM sqlite_sequence"); rows.step();) {
            counters[std::string(rows.text(0))] = rows.integer(1);
        }
    }
    return counters;
}

ColumnContents SqliteInspector::contentsOf(const std::string& location, const std::string& table,
                                           const std::string& column) const {
    sql::Database database(location, sql::Open::Scan);
    return contentsIn(database, table, column);
}

/// It only looks at the write locks, since to take one could make a writer fail. Our own holds of them are brief.
std::vector<std::string> SqliteInspector::openWriters(const std::string& location) const {
    const std::filesystem::path index = std::filesystem::weakly_canonical(location).string() + "-shm";
    const auto isHeld = [](const std::filesystem::path& file, ByteRange range) {
        std::error_code ignored;
        return std::filesystem::exists(file, ignored) &&
               LockableFile(file, File::Mode::Read).heldByOthers(range) == Lock::Exclusive;
    };
    for (int look = 0; look < 20; ++look, std::this_thread::sleep_for(10ms)) {
        if (!isHeld(index, locks::write) && !isHeld(location, locks::reserved) && !isHeld(location, locks::shared)) {
            return {};
        }
    }
    return {std::filesystem::path(location).filename().string()};
}

void SqliteInspector::removeBookkeeping(const std::string& location) const {
    const char* ours =
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB '_redoweave*' AND name <> '_redoweave_tag'";
    if (sql::Database look(location, sql::Open::Peek); !sql::hasRow(look, ours)) {
        return;
    }
    sql::Database database(location, sql::Open::ReadWrite);
    sql::Transaction transaction(database);
    for (const std::string& table : sql::textsOf(database, ours)) {
        database.execute("DROP TABLE " + sql::quoted(table));
    }
    transaction.commit();
}

} // namespace redoweave::sqlite
