#include "engine/rules/SchemaTransform.h"

#include "engine/base/Error.h"
#include "engine/base/ScratchDatabase.h"
#include "engine/base/SqlText.h"
#include "engine/base/TableDefinition.h"
#include "engine/base/notices/Rules.h"
#include "engine/rules/NativeTransform.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

using Kind = sql::Clause::Kind;
using Names = std::vector<std::string>;

/// Whether an expression or a list of columns uses one of these. A function's name does not count, and a string only
/// where it stands for a column in such a list.
bool mentionsAny(std::string_view text, const Names& names) {
    const std::vector<std::string_view> tokens = sql::tokensOf(text);
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        depth += (tokens[i] == "(" ? 1 : 0) - (tokens[i] == ")" ? 1 : 0);
        const bool listed = i == 0 || (depth == 0 && tokens[i - 1] == ",");
        const bool called = i + 1 < tokens.size() && tokens[i + 1] == "(";
        if ((listed || tokens[i].front() != '\'') && !called && sql::isAmong(sql::unquoted(tokens[i]), names)) {
            return true;
        }
    }
    return false;
}

/// The expression of a generated column. Empty for any other.
std::string_view formulaOf(const Column& column) {
    for (const std::string_view token : sql::tokensOf(column.sql)) {
        if (column.generated && sql::sameName(token, "AS")) {
            return sql::firstGroupOf(
                std::string_view(column.sql).substr(static_cast<std::size_t>(token.data() - column.sql.data())));
        }
    }
    return {};
}

/// Which of a table's columns, generated ones too, the steps drop or compute.
struct ColumnFates {
    ColumnFates(const SchemaObject& object, const std::vector<TransformStep>& steps)
        : plan(object, operandsOf(object), steps) {
        for (bool again = true; again;) {
            dropped.clear();
            for (std::size_t i = 0; i < object.columns.size(); ++i) {
                if (!plan.outputOf(i)) {
                    dropped.push_back(object.columns[i].name);
                }
            }
            again = std::erase_if(plan.outputs, [&](const TransformPlan::Output& output) {
                        const Column* column = output.source ? &object.columns[*output.source] : nullptr;
                        return column != nullptr && column->generated &&
                               (output.computed || mentionsAny(formulaOf(*column), dropped));
                    }) > 0;
        }
        if (plan.outputs.empty()) {
            throw Error(notices::noColumnLeft(object.table));
        }
        for (bool again = true; std::exchange(again, false);) {
            for (const TransformPlan::Output& output : plan.outputs) {
                const Column* column = output.source ? &object.columns[*output.source] : nullptr;
                if (column != nullptr && !sql::isAmong(column->name, computed) &&
                    (output.computed || mentionsAny(formulaOf(*column), computed))) {
                    computed.push_back(column->name);
                    again = true;
                }
            }
        }
        originColumn = plan.originColumn() ? sql::quoted(plan.outputs.back().operand.name) : "";
    }

    TransformPlan plan;
    Names dropped;            ///< By their old names, as in `computed`.
    Names computed;           ///< Set by a step, or generated from such a column.
    std::string originColumn; ///< Quoted. Empty without an origin column.
};

/// Has SQLite rename the table and its columns, and returns the definition of `object` that results.
std::string renamed(const Names& statements, const SchemaObject& object, const ColumnFates& fates) {
    Names steps;
    Names lastSteps; // By way of a spare name, since two columns may swap theirs.
    const std::string alter = "ALTER TABLE " + sql::quoted(object.table) + " RENAME ";
    for (const TransformPlan::Output& output : fates.plan.outputs) {
        if (output.source && object.columns[*output.source].name != output.operand.name) {
            const std::string spare = fmt::format("_redoweave_{}", *output.source);
            steps.push_back(fmt::format("{}{} TO {}", alter, sql::quoted(object.columns[*output.source].name), spare));
            lastSteps.push_back(fmt::format("{}{} TO {}", alter, spare, sql::quoted(output.operand.name)));
        }
    }
    if (fates.plan.table != object.table) {
        lastSteps.push_back(alter + "TO _redoweave");
        lastSteps.push_back("ALTER TABLE _redoweave RENAME TO " + sql::quoted(fates.plan.table));
    }

    sql::ScratchDatabase scratch;
    for (const Names& some : {statements, steps, lastSteps}) {
        for (const std::string& statement : some) {
            try {
                scratch.run(statement);
            } catch (const Error& error) {
                throw Error(notices::transformationFailed(object.name, error.notice().arguments.back()));
            }
        }
    }
    sql::Statement text = scratch.database().prepare("SELECT sql FROM sqlite_schema WHERE name = ?");
    text.with(object.type == ObjectType::Table ? fates.plan.table : object.name).step();
    return std::string(text.text(0));
}

void removeWhatCannotHold(sql::TableDefinition& table, const ColumnFates& fates, const Names& key) {
    std::erase_if(table.columns,
                  [&](const sql::ColumnDefinition& column) { return sql::isAmong(column.name, fates.dropped); });
    const Names besidesKey = allWhere(fates.computed, [&](const auto& name) { return !sql::isAmong(name, key); });
    const auto loses = [&](const sql::Clause& clause, std::string_view about) {
        const bool holdsWhenSet = clause.kind == Kind::PrimaryKey || clause.kind == Kind::Generated;
        const bool makesKey = clause.kind == Kind::Unique || clause.kind == Kind::NotNull;
        return clause.kind != Kind::Other &&
               (mentionsAny(about, fates.dropped) ||
                (!holdsWhenSet && mentionsAny(about, makesKey ? besidesKey : fates.computed)));
    };
    std::erase_if(table.constraints,
                  [&](const sql::Clause& clause) { return loses(clause, sql::firstGroupOf(clause.text)); });
    const auto isKey = [](const sql::Clause& clause) { return clause.kind == Kind::PrimaryKey; };
    bool hasKey = std::ranges::any_of(table.constraints, isKey);
    for (sql::ColumnDefinition& column : table.columns) {
        std::erase_if(column.clauses, [&](const sql::Clause& clause) {
            return loses(clause, clause.kind == Kind::Check ? std::string(sql::firstGroupOf(clause.text))
                                                            : sql::quoted(column.name));
        });
        hasKey = hasKey || std::ranges::any_of(column.clauses, isKey);
    }
    table.withoutRowid = table.withoutRowid && hasKey;
}

/// Puts `originColumn` first in each list of columns, or only in the first list. Also removes AUTOINCREMENT.
std::string ledBy(std::string_view text, const std::string& originColumn, bool onlyFirst) {
    std::string led;
    const char* done = text.data();
    bool inserted = false;
    for (const std::string_view token : sql::tokensOf(text)) {
        const bool counter = sql::sameName(token, "AUTOINCREMENT");
        led.append(done, counter ? token.data() : token.data() + token.size());
        done = token.data() + token.size();
        led += token == "(" && !(onlyFirst && std::exchange(inserted, true)) ? originColumn + ", " : "";
    }
    return led;
}

void leadKeys(sql::TableDefinition& table, const std::string& originColumn) {
    const auto isKey = [](const sql::Clause& clause) {
        return clause.kind == Kind::PrimaryKey || clause.kind == Kind::Unique || clause.kind == Kind::References;
    };
    for (sql::ColumnDefinition& column : table.columns) {
        for (const sql::Clause& clause : column.clauses) {
            const std::string list = "(" + sql::quoted(column.name) + ")";
            if (clause.kind == Kind::References) {
                const std::vector<std::string_view> tokens = sql::tokensOf(clause.text);
                const char* start = tokens[sql::sameName(tokens.front(), "CONSTRAINT") ? 2 : 0].data();
                table.constraints.push_back({clause.kind, "FOREIGN KEY " + list + " " + start});
            } else if (isKey(clause)) {
                table.constraints.push_back(
                    {clause.kind, (clause.kind == Kind::Unique ? "UNIQUE " : "PRIMARY KEY ") + list});
            }
        }
        std::erase_if(column.clauses, isKey);
    }
    for (sql::Clause& clause : table.constraints) {
        clause.text = isKey(clause) ? ledBy(clause.text, originColumn, clause.kind != Kind::References) : clause.text;
    }
}

void addColumn(sql::TableDefinition& table, const TransformPlan::Output& output) {
    const std::string& type = output.addedBy->type;
    if (!isColumnType(type)) {
        throw Error(notices::transformationFailed(output.operand.name, type));
    }
    table.strict = table.strict && (type.empty() || sql::isAmong(sql::onOneLine(type),
                                                                 {"INT", "INTEGER", "REAL", "TEXT", "BLOB", "ANY"}));
    const std::string spelt = type.empty() && table.strict ? "ANY" : sql::onOneLine(type);
    table.columns.push_back(
        {output.operand.name, sql::quoted(output.operand.name) + (spelt.empty() ? "" : " " + spelt)});
    if (output.addedBy->leadsKeys) {
        table.columns.back().clauses.push_back({Kind::NotNull, "NOT NULL"});
    }
}

std::vector<Column> columnsAfter(const SchemaObject& object, const ColumnFates& fates) {
    std::vector<Column> columns;
    for (const TransformPlan::Output& output : fates.plan.outputs) {
        columns.push_back(output.source ? object.columns[*output.source]
                                        : Column{.type = output.addedBy->type, .notNull = output.addedBy->leadsKeys});
        columns.back().notNull = columns.back().notNull && !(output.source && output.computed);
        if (std::exchange(columns.back().name, output.operand.name) != output.operand.name) {
            columns.back().sql = sql::quoted(output.operand.name);
        }
    }
    return columns;
}

SchemaObject withNewNames(const SchemaObject& object, const ColumnFates& fates) {
    SchemaObject result = object;
    result.table = fates.plan.table;
    result.schema = fates.plan.schema;
    result.columns = columnsAfter(object, fates);
    result.ancestry = fates.plan.ancestryAfter(object.ancestry, columnNamesOf(object));
    if (result.originName.empty() && result.table != object.table) {
        result.originName = object.table;
    }
    return result;
}

} // namespace

bool isColumnType(const std::string& type) {
    const std::string plain = sql::onOneLine(type);
    sql::ScratchDatabase scratch;
    return type.find_first_of(";'\"`[") == std::string::npos && scratch.tryRun("CREATE TABLE t(c " + plain + ")") &&
           sql::sameName(scratch.database().text("SELECT type FROM pragma_table_xinfo('t')"), plain);
}

SchemaObject transformedTable(const SchemaObject& table, const std::vector<TransformStep>& steps) {
    if (steps.empty()) {
        return table;
    }
    const ColumnFates fates(table, steps);
    const std::vector<TransformPlan::Output>& outputs = fates.plan.outputs;
    sql::TableDefinition definition(table.sql, table.columns.size());
    removeWhatCannotHold(definition, fates, table.key);
    if (!definition.columns.empty()) {
        definition = {renamed({definition.text()}, table, fates), definition.columns.size()};
    }
    definition.head = "CREATE TABLE " + sql::quoted(fates.plan.table) + "(";
    for (const TransformPlan::Output& output : outputs) {
        if (!output.source) {
            addColumn(definition, output);
        }
    }
    if (!fates.originColumn.empty()) {
        leadKeys(definition, fates.originColumn);
    }

    SchemaObject result = withNewNames(table, fates);
    result.name = result.table;
    result.sql = definition.text();
    result.native = table.native ? transformedNative(table, steps) : std::nullopt;
    for (std::size_t i = 0; i < result.columns.size() && i < definition.columns.size(); ++i) {
        result.columns[i].sql = definition.columns[i].text();
    }
    for (std::string& name : result.key) {
        const auto found = std::ranges::find_if(
            outputs, [&](const auto& output) { return output.source && table.columns[*output.source].name == name; });
        if (found == outputs.end()) {
            result.key.clear();
            break;
        }
        name = found->operand.name;
    }
    if (!result.key.empty() && !fates.originColumn.empty()) {
        result.key.insert(result.key.begin(), outputs.back().operand.name);
    }
    return result;
}

std::optional<SchemaObject> transformedIndex(const SchemaObject& index, const std::vector<TransformStep>& steps) {
    if (steps.empty()) {
        return index;
    }
    const ColumnFates fates(index, steps);
    const std::optional<NativeObject> native = index.native ? transformedNative(index, steps) : std::nullopt;
    if (index.native && index.sql.empty() && native) {
        SchemaObject result = withNewNames(index, fates);
        result.name =
            result.table == index.table ? index.name : bareName(result.schema, result.table) + "_" + index.name;
        result.native = native;
        return result;
    }
    const std::string_view terms = sql::firstGroupOf(index.sql);
    if (terms.empty() || mentionsAny(terms.data(), fates.dropped)) {
        return std::nullopt;
    }

    Names kept;
    for (const TransformPlan::Output& output : fates.plan.outputs) {
        if (output.source) {
            kept.push_back(sql::quoted(index.columns[*output.source].name));
        }
    }
    if (kept.empty()) {
        return std::nullopt;
    }
    SchemaObject result = withNewNames(index, fates);
    result.native = native;
    result.sql = renamed(
        {fmt::format("CREATE TABLE {}({})", sql::quoted(index.table), fmt::join(kept, ", ")), index.sql}, index, fates);
    constexpr std::string_view unique = "CREATE UNIQUE "; // As SQLite stores it, however it was typed.
    if (result.sql.starts_with(unique) && mentionsAny(terms.data(), fates.computed)) {
        result.sql.replace(0, unique.size(), "CREATE ");
    } else if (result.sql.starts_with(unique) && !fates.originColumn.empty()) {
        result.sql = ledBy(result.sql, fates.originColumn, true);
    }
    if (!sql::sameName(result.table, index.table)) { // The same index may come with its table under another name too.
        result.name = bareName(result.schema, result.table) + "_" + index.name;
        const std::string_view name = sql::tokensOf(result.sql).at(result.sql.starts_with(unique) ? 3 : 2);
        result.sql.replace(static_cast<std::size_t>(name.data() - result.sql.data()), name.size(),
                           sql::quoted(result.name));
    }
    return result;
}

SchemaChange transformedAlteration(const SchemaChange& alteration, const std::vector<TransformStep>& steps) {
    const SchemaObject& before = *alteration.before;
    const SchemaObject& after = *alteration.after;
    const TransformPlan old = ColumnFates(before, steps).plan;
    const TransformPlan now = ColumnFates(after, steps).plan;
    for (std::size_t i = 0; i < after.columns.size(); ++i) {
        const auto fate = [](const TransformPlan& plan, std::size_t column) {
            const std::optional<std::size_t> output = plan.outputOf(column);
            return output ? std::optional(plan.outputs[*output].computed) : std::nullopt;
        };
        // A hidden column stays hidden by its former name. So this one was renamed to a name that a step is meant for.
        if (const std::optional<std::size_t> source = alteration.columnSources[i];
            source && fate(old, *source) != fate(now, i)) {
            throw Error(notices::ruledColumnRenamed(after.name, before.columns[*source].name, after.columns[i].name));
        }
    }

    SchemaChange result{transformedTable(before, steps), transformedTable(after, steps)};
    for (const TransformPlan::Output& output : now.outputs) {
        const auto source = indexWhere(old.outputs, [&](const auto& candidate) {
            return output.source ? candidate.source && candidate.source == alteration.columnSources[*output.source]
                                 : candidate.addedBy == output.addedBy;
        });
        result.columnSources.push_back(source);
        // The existing rows would get the column's default, not what the step computes, so they have to be copied.
        result.needsCopy = result.needsCopy || (!source && output.computed);
    }
    return result;
}

} // namespace redoweave
