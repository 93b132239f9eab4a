#include "engine/backends/sqlite/schema/RowidReferences.h"

#include "engine/base/Lists.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

/// The value of `name = value` among a virtual table's arguments. FTS4 also takes `content=` for an empty one.
std::optional<std::string> optionOf(const SchemaObject& index, std::string_view name) {
    for (const std::string& argument : sql::tableElements(index.sql)) {
        const std::vector<std::string_view> tokens = sql::tokensOf(argument);
        if (tokens.size() > 1 && sql::sameName(tokens[0], name) && tokens[1] == "=") {
            return tokens.size() > 2 ? sql::unquoted(tokens[2]) : "";
        }
    }
    return std::nullopt;
}

} // namespace

bool holdsNoRows(const SchemaObject& index) {
    const std::vector<std::string_view> tokens = sql::tokensOf(index.sql);
    return tokens.size() > 5 && sql::isAmong(tokens[5], {"fts5vocab", "fts4aux", "fts3tokenize", "dbstat"});
}

bool mentionsRowid(std::string_view text) {
    static const std::vector<std::string> names{"rowid", "_rowid_", "oid", "last_insert_rowid"};
    return std::ranges::any_of(sql::tokensOf(text),
                               [](std::string_view token) { return sql::isAmong(sql::unquoted(token), names); });
}

RowidReferences::RowidReferences(const std::vector<std::string>& tables, const std::vector<SchemaObject>& others) {
    for (const std::string& table : tables) {
        m_byTable.try_emplace(sql::folded(table));
    }
    for (const SchemaObject& object : others) {
        if (object.type == ObjectType::VirtualTable && !holdsNoRows(object)) {
            addIndex(object, others);
        } else if (object.type == ObjectType::View) {
            addForTablesIn(object, {object.name});
        } else if (object.type == ObjectType::Trigger && mentionsRowid(object.sql)) {
            // One that stays within its table only finds its own row again.
            if (std::ranges::any_of(sql::tokensOf(object.sql), [&](std::string_view token) {
                    const std::string name = sql::unquoted(token);
                    return !sql::sameName(name, object.table) && m_byTable.contains(sql::folded(name));
                })) {
                addForTablesIn(object, {object.name});
            }
        }
    }
}

void RowidReferences::addForTablesIn(const SchemaObject& view, const Reference& reference) {
    if (!mentionsRowid(view.sql)) {
        return;
    }
    for (const std::string_view token : sql::tokensOf(view.sql)) {
        if (const auto table = m_byTable.find(sql::folded(sql::unquoted(token))); table != m_byTable.end()) {
            table->second.push_back(reference);
        }
    }
}

/// A full-text index may name its table. Otherwise the triggers that fill an index tell, if there are any.
void RowidReferences::addIndex(const SchemaObject& index, const std::vector<SchemaObject>& others) {
    const Reference certain{index.name, true, true};
    const std::optional<std::string> content = optionOf(index, "content");
    bool tied = content && !content->empty();
    if (const auto table = tied ? m_byTable.find(sql::folded(*content)) : m_byTable.end();
        table != m_byTable.end() && mentionsRowid(sql::quoted(optionOf(index, "content_rowid").value_or("rowid")))) {
        table->second.push_back(certain);
    }
    for (const SchemaObject& other : others) {
        const bool fills = other.type == ObjectType::Trigger && sql::mentions(other.sql, index.name);
        if (fills || (other.type == ObjectType::View && content && sql::sameName(other.name, *content))) {
            addForTablesIn(other, certain);
            tied = true;
        }
    }
    if (!tied) {
        m_toAny.push_back({index.name, true, content.has_value()});
    }
}

std::vector<RowidReferences::Reference> RowidReferences::to(const std::string& table) const {
    return concatenated(entryOrDefault(m_byTable, sql::folded(table)), m_toAny);
}

} // namespace redoweave::sqlite
