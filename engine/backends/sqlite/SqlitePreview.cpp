// The TablePreview for SQLite, and the part of SqliteInspector that serves a plan.

#include "engine/backends/sqlite/SqliteInspector.h"
#include "engine/backends/sqlite/target/TypeMapping.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/spi/OutdatedTable.h"
#include "engine/spi/TablePreview.h"
#include "engine/spi/ValueSpelling.h"

namespace redoweave::sqlite {
namespace {

class SqlitePreview final : public TablePreview {
public:
    SqlitePreview(const SchemaObject& table, const DraftTerms& terms) : m_table(table), m_terms(terms) {}

    [[nodiscard]] TableDraft draft() const override {
        TableDraft made{.statements = {withChosenTypes({.after = m_table}, m_terms.apply).after.value().sql}};
        for (const Column& column : m_table.columns) {
            const std::string* chosen = columnTypeOf(m_terms.apply.columnTypes, m_table.name, column.name);
            const std::string type = chosen != nullptr ? SpeltType(*chosen).type : column.type;
            made.types.push_back(type.empty() ? "BLOB" : type); // The affinity of a column with no type.
            if (column.native && !column.native->defaultSql.empty()) {
                made.leftOut.push_back(column.name + " DEFAULT " + column.native->defaultSql);
            }
        }
        for (const GeneratedColumn& column : m_table.native.value_or(NativeObject()).generated) {
            made.leftOut.push_back("COLUMN " + column.name);
        }
        for (const SchemaObject& object : m_terms.arriving) {
            const bool attached = object.type == ObjectType::Index || object.type == ObjectType::Trigger;
            if (attached && sql::sameName(object.table, m_table.name)) {
                object.sql.empty() ? made.leftOut.push_back("INDEX " + object.name)
                                   : made.statements.push_back(object.sql);
            }
        }
        return made;
    }

private:
    const SchemaObject& m_table;
    DraftTerms m_terms;
};

} // namespace

std::unique_ptr<TablePreview> SqliteInspector::previewOf(const SchemaObject& table, const DraftTerms& terms) const {
    return std::make_unique<SqlitePreview>(table, terms);
}

std::vector<Reference> SqliteInspector::references(const std::string& location) const {
    sql::Database database(location, sql::Open::Scan);
    std::vector<Reference> found;
    for (sql::Statement rows = database.prepare(R"(
        SELECT t.name, k.seq, k."from", coalesce(p.name, k."table"),
            coalesce(k."to", (SELECT name FROM pragma_table_info(p.name) WHERE pk = k.seq + 1))
        FROM sqlite_schema t JOIN pragma_foreign_key_list(t.name) k
        LEFT JOIN sqlite_schema p ON p.type = 'table' AND p.name = k."table" COLLATE NOCASE AND p.rootpage > 0
        WHERE t.type = 'table' AND t.rootpage > 0 ORDER BY t.name, k.id, k.seq)");
         rows.step();) {
        if (rows.integer(1) == 0) {
            found.push_back({.table = std::string(rows.text(0)), .parent = std::string(rows.text(3))});
        }
        found.back().columns.emplace_back(rows.text(2));
        found.back().parentColumns.emplace_back(rows.text(4));
    }
    return found;
}

} // namespace redoweave::sqlite
