#include "engine/backends/sqlite/target/DefinitionMerge.h"

#include "engine/base/Lists.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

using Kind = sql::Clause::Kind;
using Clauses = std::vector<sql::Clause>;
using Names = std::vector<std::string>;

std::string typeOf(const sql::ColumnDefinition& column) {
    const std::vector<std::string_view> tokens = sql::tokensOf(column.head);
    std::string type;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
        type += (i > 1 ? " " : "") + sql::folded(sql::unquoted(tokens[i]));
    }
    return type;
}

/// The word that says what a clause is, which follows its name if it has one.
std::string keywordOf(const sql::Clause& clause) {
    const std::vector<std::string_view> tokens = sql::tokensOf(clause.text);
    const std::size_t first = tokens.size() > 2 && sql::sameName(tokens.front(), "CONSTRAINT") ? 2 : 0;
    return clause.kind == Kind::Generated ? "as" : first < tokens.size() ? sql::folded(tokens[first]) : "";
}

bool has(const Clauses& clauses, const sql::Clause& wanted) {
    return std::ranges::any_of(clauses,
                               [&](const sql::Clause& clause) { return sql::sameStatement(clause.text, wanted.text); });
}

bool hasKeyword(const Clauses& clauses, const std::string& keyword) {
    return std::ranges::count(clauses, keyword, keywordOf) > 0;
}

bool restricts(const sql::Clause& clause) {
    return clause.kind == Kind::PrimaryKey || clause.kind == Kind::Unique || clause.kind == Kind::NotNull ||
           clause.kind == Kind::Check;
}

bool mentionsAny(const sql::Clause& clause, const Names& columns) {
    return std::ranges::any_of(
        columns, [&](const std::string& name) { return sql::mentions(sql::firstGroupOf(clause.text), name); });
}

bool sameClauses(const Clauses& left, const Clauses& right) {
    return std::ranges::equal(left, right, [](const sql::Clause& one, const sql::Clause& other) {
        return (one.kind == Kind::References && other.kind == Kind::References) ||
               sql::sameStatement(one.text, other.text);
    });
}

/// A column can have only one of each kind of clause, checks apart, and the target's own stays.
void merge(Clauses& held, const Clauses& before, const Clauses& after, bool ofColumn) {
    std::erase_if(held, [&](const sql::Clause& clause) {
        const bool lifted = ofColumn && clause.kind != Kind::Check && restricts(clause) &&
                            hasKeyword(before, keywordOf(clause)) && !hasKeyword(after, keywordOf(clause));
        return lifted || (has(before, clause) && !has(after, clause));
    });
    std::ranges::copy_if(after, std::back_inserter(held), [&](const sql::Clause& clause) {
        return !has(before, clause) && !has(held, clause) &&
               (!ofColumn || clause.kind == Kind::Check || !hasKeyword(held, keywordOf(clause)));
    });
}

/// Removes the clauses for which `test` holds. A table with no primary key must have rowids.
void removeClauses(Definition& table, const ConstraintTest& test) {
    std::erase_if(table.constraints, [&](const sql::Clause& clause) { return test(clause, {}); });
    bool hasKey = hasKeyword(table.constraints, "primary");
    for (sql::ColumnDefinition& column : table.columns) {
        std::erase_if(column.clauses, [&](const sql::Clause& clause) { return test(clause, column.name); });
        hasKey = hasKey || hasKeyword(column.clauses, "primary");
    }
    table.withoutRowid = table.withoutRowid && hasKey;
}

Affinity affinityIn(const Definition& table, const sql::ColumnDefinition& column) {
    return sql::affinityOf(typeOf(column), table.strict);
}

/// Whether values are converted, compared and computed alike. A key of type INTEGER is the rowid.
bool actsAlike(const Definition& one, const sql::ColumnDefinition& left, const Definition& other,
               const sql::ColumnDefinition& right) {
    const auto isKey = [](const Definition& table, const sql::ColumnDefinition& column) {
        return hasKeyword(column.clauses, "primary") ||
               std::ranges::any_of(table.constraints, [&](const sql::Clause& clause) {
                   return clause.kind == Kind::PrimaryKey && mentionsAny(clause, {column.name});
               });
    };
    return affinityIn(one, left) == affinityIn(other, right) &&
           sql::sameStatement(clauseOf(left, "collate"), clauseOf(right, "collate")) &&
           sql::sameStatement(clauseOf(left, "as"), clauseOf(right, "as")) &&
           (!isKey(other, right) || (typeOf(left) == "integer") == (typeOf(right) == "integer"));
}

/// In the order in which SQLite numbers their indexes.
std::string keysOf(const Definition& table) {
    std::string keys;
    const auto add = [&](const Clauses& clauses, const std::string& column) {
        for (const sql::Clause& clause : clauses) {
            keys += clause.kind == Kind::PrimaryKey || clause.kind == Kind::Unique
                        ? sql::quoted(column) + " " + clause.text + "\n,"
                        : "";
        }
    };
    for (const sql::ColumnDefinition& column : table.columns) {
        add(column.clauses, column.name);
    }
    add(table.constraints, {});
    return keys;
}

} // namespace

const sql::ColumnDefinition* columnIn(const Definition& table, const std::string& name) {
    return firstWhere(table.columns, [&](const auto& column) { return sql::sameName(column.name, name); });
}

std::string clauseOf(const sql::ColumnDefinition& column, std::string_view word) {
    const sql::Clause* found =
        firstWhere(column.clauses, [&](const auto& each) { return sql::sameName(keywordOf(each), word); });
    return found != nullptr ? found->text : std::string();
}

bool isUntouched(const Definition& held, const Definition& source) {
    return held.withoutRowid == source.withoutRowid && held.strict == source.strict &&
           sameClauses(held.constraints, source.constraints) &&
           std::ranges::equal(held.columns, source.columns, [](const auto& left, const auto& right) {
               return sql::sameName(left.name, right.name) && typeOf(left) == typeOf(right) &&
                      sameClauses(left.clauses, right.clauses);
           });
}

Definition merged(Definition held, const Definition& before, const Definition& after, const Names& dropped) {
    std::erase_if(held.columns,
                  [&](const sql::ColumnDefinition& column) { return sql::isAmong(column.name, dropped); });
    removeClauses(held, [&](const sql::Clause& clause, const std::string& column) {
        return (column.empty() || clause.kind == Kind::Check) && mentionsAny(clause, dropped);
    });
    for (sql::ColumnDefinition& column : held.columns) {
        const sql::ColumnDefinition* old = columnIn(before, column.name);
        if (const sql::ColumnDefinition* now = columnIn(after, column.name); old != nullptr && now != nullptr) {
            column.head = typeOf(column) == typeOf(*old) ? now->head : column.head;
            merge(column.clauses, old->clauses, now->clauses, true);
        }
    }
    std::ranges::copy_if(after.columns, std::back_inserter(held.columns), [&](const sql::ColumnDefinition& column) {
        return columnIn(held, column.name) == nullptr &&
               (columnIn(before, column.name) == nullptr || sql::isAmong(column.name, dropped));
    });
    merge(held.constraints, before.constraints, after.constraints, false);
    held.withoutRowid = before.withoutRowid != after.withoutRowid ? after.withoutRowid : held.withoutRowid;
    held.strict = before.strict != after.strict ? after.strict : held.strict;
    removeClauses(held, [](const sql::Clause&, const std::string&) { return false; });
    return held;
}

Definition withoutNewConstraints(Definition wanted, const Definition& held, const ConstraintTest& isUnmet) {
    removeClauses(wanted, [&](const sql::Clause& clause, const std::string& column) {
        const sql::ColumnDefinition* old = columnIn(held, column);
        const bool isNew =
            column.empty() ? !has(held.constraints, clause) : old == nullptr || !has(old->clauses, clause);
        return restricts(clause) && isNew && isUnmet(clause, column);
    });
    return wanted;
}

Definition interimOf(const Definition& wanted, const Definition& held, const Names& fresh) {
    Definition interim =
        withoutNewConstraints(wanted, held, [](const sql::Clause&, const std::string&) { return true; });
    Names unsettled = fresh;
    bool retyped = false;
    for (const sql::ColumnDefinition& column : wanted.columns) {
        const sql::ColumnDefinition* old = sql::isAmong(column.name, fresh) ? nullptr : columnIn(held, column.name);
        retyped = retyped || old == nullptr || typeOf(*old) != typeOf(column);
        if (old != nullptr && !actsAlike(held, *old, wanted, column)) {
            unsettled.push_back(column.name);
        }
    }
    for (const sql::ColumnDefinition& column : wanted.columns) { // What is computed from those changes with them.
        if (mentionsAny({Kind::Generated, clauseOf(column, "as")}, unsettled)) {
            unsettled.push_back(column.name);
        }
    }
    interim.strict = wanted.strict && held.strict && !retyped;
    interim.withoutRowid = interim.withoutRowid && held.withoutRowid;
    removeClauses(interim, [&](const sql::Clause& clause, const std::string& column) {
        return restricts(clause) && (sql::isAmong(column, unsettled) || mentionsAny(clause, unsettled));
    });
    for (sql::ColumnDefinition& column : interim.columns) {
        const sql::ColumnDefinition* old = sql::isAmong(column.name, fresh) ? nullptr : columnIn(held, column.name);
        const Affinity affinity = affinityIn(wanted, column);
        if ((old != nullptr && affinityIn(held, *old) != affinity) || affinityIn(interim, column) != affinity) {
            column.head = sql::quoted(column.name);
        }
    }
    return interim;
}

bool storesAlike(const Definition& held, const Definition& wanted) {
    if (held.withoutRowid != wanted.withoutRowid || (wanted.strict && !held.strict) ||
        wanted.columns.size() < held.columns.size() || !sql::sameStatement(keysOf(held), keysOf(wanted))) {
        return false;
    }
    const auto [old, added] = std::mismatch(
        held.columns.begin(), held.columns.end(), wanted.columns.begin(), [&](const auto& left, const auto& right) {
            return sql::sameName(left.name, right.name) && actsAlike(held, left, wanted, right);
        });
    return old == held.columns.end() &&
           std::none_of(added, wanted.columns.end(),
                        [](const sql::ColumnDefinition& column) { return hasKeyword(column.clauses, "as"); });
}

} // namespace redoweave::sqlite
