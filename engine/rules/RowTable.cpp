#include "engine/rules/RowTable.h"

#include <fmt/format.h>

#include <array>

namespace redoweave {
namespace {

constexpr std::size_t mostColumns = 2000;

struct RowVtab : sqlite3_vtab {
    RowTable* owner;
};

} // namespace

RowTable::RowTable(sql::Database& database, std::string name, std::vector<Operand> operands)
    : m_database(database.handle()), m_name(std::move(name)), m_operands(std::move(operands)) {
    static const sqlite3_module module = makeModule();
    sqlite3_create_module(m_database, m_name.c_str(), &module, this);
}

RowTable::~RowTable() {
    sqlite3_create_module(m_database, m_name.c_str(), nullptr, nullptr);
}

std::string RowTable::declaration() const {
    constexpr std::array types{"INTEGER", "TEXT", "BLOB", "REAL", "NUMERIC"};
    constexpr std::array collations{"BINARY", "NOCASE", "RTRIM"};
    std::string columns;
    for (const Operand& operand : m_operands) {
        columns += fmt::format(", {} {} COLLATE {}", sql::quoted(operand.name),
                               types.at(static_cast<std::size_t>(operand.comparison.affinity)),
                               collations.at(static_cast<std::size_t>(operand.comparison.collation)));
    }
    if (m_operands.size() >= mostColumns) {
        return fmt::format("CREATE TABLE x({})", columns.substr(2));
    }
    // Without a rowid, so that a rule cannot use one: rowids differ from one database to the next.
    return fmt::format("CREATE TABLE x({}_redoweave HIDDEN PRIMARY KEY) WITHOUT ROWID",
                       columns.empty() ? "" : columns.substr(2) + ", ");
}

int RowTable::fetch(sqlite3_context* context, std::size_t column) {
    if (column >= m_operands.size() || m_operands[column].slot >= row->size()) {
        return SQLITE_OK;
    }
    const Value& value = (*row)[m_operands[column].slot];
    unknown = value.known() ? nullptr : &m_operands[column];
    sql::setResult(context, value, false);
    return value.known() ? SQLITE_OK : SQLITE_ERROR;
}

sqlite3_module RowTable::makeModule() {
    sqlite3_module module{};
    module.xConnect = [](sqlite3* database, void* owner, int, const char* const*, sqlite3_vtab** table, char**) {
        const int code = sqlite3_declare_vtab(database, static_cast<RowTable*>(owner)->declaration().c_str());
        *table = code == SQLITE_OK ? new RowVtab{{}, static_cast<RowTable*>(owner)} : nullptr;
        return code;
    };
    module.xDisconnect = [](sqlite3_vtab* table) {
        delete static_cast<RowVtab*>(table);
        return SQLITE_OK;
    };
    module.xBestIndex = [](sqlite3_vtab*, sqlite3_index_info*) { return SQLITE_OK; };
    module.xOpen = [](sqlite3_vtab*, sqlite3_vtab_cursor** cursor) {
        *cursor = new sqlite3_vtab_cursor{};
        return SQLITE_OK;
    };
    module.xClose = [](sqlite3_vtab_cursor* cursor) {
        delete cursor;
        return SQLITE_OK;
    };
    module.xFilter = [](sqlite3_vtab_cursor*, int, const char*, int, sqlite3_value**) { return SQLITE_OK; };
    module.xNext = [](sqlite3_vtab_cursor*) { return SQLITE_OK; };
    module.xEof = [](sqlite3_vtab_cursor*) { return 0; };
    module.xColumn = [](sqlite3_vtab_cursor* cursor, sqlite3_context* context, int column) {
        return static_cast<RowVtab*>(cursor->pVtab)->owner->fetch(context, static_cast<std::size_t>(column));
    };
    module.xRowid = [](sqlite3_vtab_cursor*, sqlite3_int64* rowid) {
        *rowid = 1;
        return SQLITE_OK;
    };
    return module;
}

} // namespace redoweave
