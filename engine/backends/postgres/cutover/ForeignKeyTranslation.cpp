// The part of TableTranslator that translates foreign keys.
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/cutover/TableTranslator.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/base/SqlText.h"
#include "engine/topology/Spelling.h"

#include <fmt/format.h>

namespace redoweave::postgres {

struct TableTranslator::ForeignKey {
    std::vector<std::string> columns;
    const TableTranslator* parent = nullptr;
    std::vector<std::string> parentColumns;
    std::vector<std::string> clauses; ///< Its actions and timing, as the server prints them.
};

/// A column that no value has given a type yet takes that of the key which it refers to.
std::string TableTranslator::retypingOf(const std::string& column, const TableTranslator& parent,
                                        const std::string& key) const {
    const std::string own = sqlOf(column);
    const std::string theirs = parent.sqlOf(key);
    if (columnNamed(column)->sort == parent.columnNamed(key)->sort ||
        !m_connection.run(fmt::format("SELECT FROM {} WHERE {} IS NOT NULL LIMIT 1", m_relation.sql, own)).empty()) {
        return {};
    }
    const std::string type =
        m_connection.run(fmt::format("SELECT pg_typeof((SELECT {} FROM {} LIMIT 0))", theirs, parent.m_relation.sql))
            .first()
            .text(0);
    return fmt::format(", ALTER {0} TYPE {1} USING {0}::text::{1}", own, type);
}

TableTranslator::ForeignKey TableTranslator::keyOf(const Clause& clause, const ParentNamed& parentNamed) const {
    Translator text(clause.second, {}, {});
    if (text.take("CONSTRAINT")) {
        text.name();
    }
    ForeignKey key{text.take({"FOREIGN", "KEY"}) ? text.names() : std::vector{clause.first}};
    text.expect("REFERENCES");
    const std::string parentName = text.name();
    key.parent = parentNamed(parentName);
    if (key.parent == nullptr) {
        refuseToTranslate("REFERENCES " + parentName);
    }
    const bool listsKey = std::ranges::count(sql::tokensOf(clause.second), "(") > (clause.first.empty() ? 1 : 0);
    key.parentColumns = listsKey ? text.names() : key.parent->m_table.key;
    while (!text.atEnd()) {
        if (const bool onDelete = text.take({"ON", "DELETE"}); onDelete || text.take({"ON", "UPDATE"})) {
            const char* action = text.take({"SET", "NULL"})      ? "SET NULL"
                                 : text.take({"SET", "DEFAULT"}) ? "SET DEFAULT"
                                 : text.take("CASCADE")          ? "CASCADE"
                                 : text.take("RESTRICT")         ? "RESTRICT"
                                                                 : (text.take({"NO", "ACTION"}), "NO ACTION");
            key.clauses.push_back(fmt::format(" ON {} {}", onDelete ? "DELETE" : "UPDATE", action));
        } else if (text.take({"DEFERRABLE", "INITIALLY", "DEFERRED"})) {
            key.clauses.emplace_back(" DEFERRABLE INITIALLY DEFERRED");
        } else if (text.take("DEFERRABLE")) {
            key.clauses.emplace_back(" DEFERRABLE");
        } else if (!text.take({"NOT", "DEFERRABLE"})) { // SQLite reads MATCH, and does nothing about it.
            text.take("MATCH") ? void() : text.expect("INITIALLY");
            text.take("FULL") ? std::string() : text.name();
        }
    }
    return key;
}

std::string TableTranslator::definitionOf(const ForeignKey& key, const ApplySpec& apply) const {
    for (const std::string& column : key.parentColumns) {
        if (const Term* held = key.parent->columnNamed(column);
            held != nullptr && held->collation != Collation::Binary) {
            refuseToTranslate(column + " COLLATE");
        }
    }
    std::string retypings;
    for (std::size_t i = 0; m_created && i < std::min(key.columns.size(), key.parentColumns.size()); ++i) {
        retypings += chosenTypeOf(apply, m_table.name, key.columns[i])
                         ? ""
                         : retypingOf(key.columns[i], *key.parent, key.parentColumns[i]);
    }
    return fmt::format(
        "FOREIGN KEY ({}) REFERENCES {}({}){} NOT VALID{}",
        joined(mapEach(key.columns, [this](const std::string& each) { return sqlOf(each); })),
        key.parent->m_relation.sql,
        joined(mapEach(key.parentColumns, [&](const std::string& each) { return key.parent->sqlOf(each); })),
        fmt::join(key.clauses, ""), retypings);
}

/// The owner's key between the same columns stands for it, since a second one could not undo the first one's refusals.
void TableTranslator::compareWithOwn(const ForeignKey& key, Piece& piece) const {
    std::set<std::string> pairs;
    for (std::size_t i = 0; i < std::min(key.columns.size(), key.parentColumns.size()); ++i) {
        pairs.insert(sql::folded(clipped(key.columns[i]) + " " + clipped(key.parentColumns[i])));
    }
    std::map<std::string, std::set<std::string>> own; // By their definitions.
    for (const ResultRow& row : m_connection.run(R"(
            SELECT pg_get_constraintdef(k.oid), c.attname || ' ' || p.attname FROM pg_constraint k, unnest(conkey, confkey) pair(child, parent),
                pg_attribute c, pg_attribute p
            WHERE conrelid = to_regclass($1) AND confrelid = to_regclass($2)
                AND (c.attrelid, c.attnum, p.attrelid, p.attnum) = (conrelid, child, confrelid, parent))",
                                                 {m_relation.sql, key.parent->m_relation.sql})) {
        own[row.text(0)].insert(sql::folded(row.view(1)));
    }
    // For a row that is referred to, RESTRICT and NO ACTION both refuse.
    const auto actionIn = [](const std::string& text, const std::string& event) {
        for (const char* action : {" CASCADE", " SET NULL", " SET DEFAULT"}) {
            if (text.find(event + action) != std::string::npos) {
                return event + action;
            }
        }
        return event + " NO ACTION";
    };
    const std::string wanted = joined(key.clauses, "");
    const std::string deferred = "INITIALLY DEFERRED";
    for (const auto& [definition, columns] : own) {
        if (columns != pairs) {
            continue;
        }
        piece.equivalent = true;
        for (const char* event : {"ON UPDATE", "ON DELETE"}) {
            if (actionIn(wanted, event) != actionIn(definition, event)) {
                piece.shortfall = notices::ownKeyLacks(m_name, joined(key.columns), actionIn(wanted, event));
            }
        }
        if (wanted.find(deferred) != std::string::npos && definition.find(deferred) == std::string::npos) {
            piece.shortfall = notices::ownKeyLacks(m_name, joined(key.columns), deferred);
        }
    }
}

std::vector<Piece> TableTranslator::foreignKeys(const ApplySpec& apply, const ParentNamed& parentNamed) {
    std::vector<Piece> pieces;
    std::map<std::set<std::string>, int> namesakes;
    for (const Clause& clause : clausesOf(sql::Clause::Kind::References)) {
        const std::set<std::string> columns =
            columnsIn(clause.first.empty() ? std::string(sql::firstGroupOf(clause.second)) : sql::quoted(clause.first));
        const int number = namesakes[columns]++;
        Piece& piece = pieces.emplace_back(
            constraint(besideOwn(nameOf(clause, number > 0 ? fmt::format("fkey{}", number) : "fkey", columns))));
        if (!m_created) {
            runsWithout(notices::notTranslatable, [&] { compareWithOwn(keyOf(clause, parentNamed), piece); });
        }
        piece.creation = [this, clause, &apply, parentNamed, start = piece.creation()] {
            return start + definitionOf(keyOf(clause, parentNamed), apply);
        };
    }
    return pieces;
}

} // namespace redoweave::postgres
