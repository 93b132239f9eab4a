#include "engine/backends/postgres/cutover/TableTranslator.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/cutover/ForeignKeyCheck.h"
#include "engine/backends/postgres/target/Bookkeeping.h"
#include "engine/backends/postgres/target/NativeTypes.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/backends/postgres/target/UnquotedNames.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Moves.h"
#include "engine/topology/Spelling.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

using Kind = sql::Clause::Kind;
using Names = std::vector<std::string>;

/// Each constraint and index of table $1, once for each of its columns.
constexpr const char* heldQuery = R"(
    SELECT name, kind, attname FROM (
        SELECT conname, contype::text, conkey FROM pg_constraint WHERE conrelid = to_regclass($1) AND contype IN ('c', 'f')
        UNION ALL SELECT relname, CASE WHEN indexprs IS NULL AND indpred IS NULL THEN letter ELSE upper(letter) END,
            indkey::int2[] || ARRAY(SELECT refobjsubid::int2 FROM pg_depend WHERE objid = c.oid AND classid = 'pg_class'::regclass)
        FROM pg_index JOIN pg_class c ON c.oid = indexrelid, LATERAL (SELECT CASE WHEN indisunique THEN 'u' ELSE 'i' END) l(letter)
        WHERE indrelid = to_regclass($1)) held(name, kind, numbers)
    LEFT JOIN pg_attribute ON attrelid = to_regclass($1) AND attnum = ANY (numbers) ORDER BY 1, 2)";

/// The text after the first group in parentheses.
std::string_view afterFirstGroup(std::string_view text) {
    const std::string_view group = sql::firstGroupOf(text);
    return text.substr(static_cast<std::size_t>(group.end() - text.begin()) + 1);
}

} // namespace

Relation relationAt(Connection& connection, const std::string& name) {
    const QueryResult columns = connection.run(R"(
        SELECT attname, format_type(coalesce(nullif(typbasetype, 0), t.oid), NULL), typtype FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
        WHERE attrelid = to_regclass($1) AND attnum > 0 ORDER BY attnum)",
                                               {name});
    return {name, mapEach(columns.rows, [](const ResultRow& row) {
                return Term{.sql = sql::quoted(row.view(0)),
                            .sort = sortOf(row.text(1)),
                            .name = row.text(0),
                            .enumerated = row.view(2) == "e"};
            })};
}

TableTranslator::TableTranslator(Connection& connection, const SchemaObject& table, const CutOverOrigin& origin,
                                 const Carried& carried)
    : m_connection(connection), m_table(table), m_origin(origin), m_carried(carried),
      m_definition(table.sql, table.columns.size()),
      m_name(table.schema.empty() ? metTableName(connection, table.name) : table.name), m_relation{sqlNameOf(
                                                                                            table.schema, m_name)},
      m_created(Bookkeeping(connection).ownersOf(m_relation.sql).created) {
    readColumns();
    for (const ResultRow& row : connection.run(heldQuery, {m_relation.sql})) {
        if (m_held.empty() || m_held.back().name != row.view(0) || m_held.back().kind != row.view(1).front()) {
            m_held.push_back({row.text(0), row.view(1).front()});
        }
        m_held.back().columns.insert(sql::folded(row.view(2)));
    }
}

/// The columns take SQLite's names and order, by which its expressions and its `*` know them.
void TableTranslator::readColumns() {
    const Relation held = relationAt(m_connection, m_relation.sql);
    m_relation.columns.clear();
    for (const sql::ColumnDefinition& column : m_definition.columns) {
        if (const std::optional<std::size_t> place =
                sql::indexIn(mapEach(held.columns, &Term::name), clipped(column.name))) {
            Term& term = m_relation.columns.emplace_back(held.columns[*place]);
            term.name = column.name;
            term.contents = std::bind_front(std::cref(m_origin.contentsOf), m_table.name, column.name);
            const Column& declared = *named(m_table.columns, column.name);
            const Affinity affinity = sql::affinityOf(declared.type, false);
            term.surelyReal = affinity == Affinity::Real;
            term.untyped =
                term.sort == Term::Sort::Text &&
                (affinity == Affinity::Integer || affinity == Affinity::Real ||
                 (declared.generated && declared.type.empty()) ||
                 (affinity != Affinity::Text && isUsedInExpressions(column.name) && term.contents().numbers));
            for (const sql::Clause& clause : column.clauses) {
                if (sql::startsWithWords(clause.text, {"COLLATE"}) && term.sort == Term::Sort::Text) {
                    term.collation = sql::mentions(clause.text, "NOCASE")  ? Collation::NoCase
                                     : sql::mentions(clause.text, "RTRIM") ? Collation::RightTrim
                                                                           : Collation::Binary;
                }
            }
        }
    }
}

bool TableTranslator::isUsedInExpressions(const std::string& column) const {
    const auto uses = [&](std::string_view text) {
        return sql::isAmong(column, mapEach(sql::tokensOf(text), sql::unquoted));
    };
    return std::ranges::any_of(concatenated(clausesOf(Kind::Check), clausesOf(Kind::Generated)), uses,
                               &Clause::second) ||
           std::ranges::any_of(m_origin.objects, [&](const SchemaObject& each) {
               return (each.type == ObjectType::View ||
                       (each.type == ObjectType::Index && each.table == m_table.name)) &&
                      uses(each.sql);
           });
}

const Term* TableTranslator::columnNamed(const std::string& name) const {
    return firstWhere(m_relation.columns, [&](const Term& column) { return sql::sameName(column.name, name); });
}

std::string TableTranslator::sqlOf(const std::string& column) const {
    const Term* found = columnNamed(column);
    if (found == nullptr) {
        refuseToTranslate(column);
    }
    return found->sql;
}

std::vector<TableTranslator::Clause> TableTranslator::clausesOf(sql::Clause::Kind kind) const {
    std::vector<Clause> found;
    const auto add = [&](const std::string& column, const std::vector<sql::Clause>& clauses) {
        for (const sql::Clause& clause : clauses) {
            if (clause.kind == kind) {
                found.emplace_back(column, clause.text);
            }
        }
    };
    for (const sql::ColumnDefinition& column : m_definition.columns) {
        add(column.name, column.clauses);
    }
    add({}, m_definition.constraints);
    return found;
}

std::set<std::string> TableTranslator::columnsIn(std::string_view text) const {
    std::set<std::string> columns;
    const std::vector<std::string_view> tokens = sql::tokensOf(text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const bool isName = tokens[i].front() != '\'' && (i + 1 == tokens.size() || tokens[i + 1] != "(");
        if (const std::string name = sql::unquoted(tokens[i]); isName && columnNamed(name) != nullptr) {
            columns.insert(sql::folded(clipped(name)));
        }
    }
    return columns;
}

bool TableTranslator::holds(std::string_view kinds, const std::set<std::string>& columns) const {
    return std::ranges::any_of(m_held,
                               [&](const Held& held) { return contains(kinds, held.kind) && held.columns == columns; });
}

bool TableTranslator::holdsName(const std::string& name) const {
    return std::ranges::any_of(m_held, [&](const Held& held) { return sql::sameName(held.name, name); });
}

Term TableTranslator::translated(std::string_view expression, bool inCheck) const {
    Translator translator(expression, m_relation, m_table.name, inCheck);
    Term term = translator.expression();
    translator.requireEnd();
    return term;
}

std::vector<Piece> TableTranslator::generatedColumns() {
    std::vector<Piece> pieces;
    for (const Clause& clause : clausesOf(Kind::Generated)) {
        const std::string name = sql::quoted(isFolded() ? sql::folded(clause.first) : clause.first);
        const auto creation = [this, clause, name] {
            readColumns(); // It may use one that has just been added.
            const Term formula = translated(sql::firstGroupOf(clause.second));
            const std::string& declared = named(m_table.columns, clause.first)->type;
            const bool typed = !declared.empty() && nativeTypeFor(m_connection, declared).empty();
            const std::string type = typed ? typeForDeclared(declared)
                                           : m_connection
                                                 .run(fmt::format("SELECT pg_typeof((SELECT {} FROM {} LIMIT 0))",
                                                                  formula.sql, m_relation.sql))
                                                 .first()
                                                 .text(0);
            return fmt::format("ALTER TABLE {} ADD {} {} GENERATED ALWAYS AS ({}) STORED", m_relation.sql, name, type,
                               converted(formula, sortOf(type)).sql);
        };
        pieces.push_back({"COLUMN " + m_table.name + " " + clause.first, creation,
                          fmt::format("ALTER TABLE {} DROP IF EXISTS {}", m_relation.sql, name),
                          columnNamed(clause.first) != nullptr});
    }
    return pieces;
}

std::vector<Piece> TableTranslator::defaults() {
    const Names defaulted = mapEach(m_connection
                                        .run("SELECT attname FROM pg_attribute WHERE attrelid = to_regclass($1) AND "
                                             "(atthasdef OR attidentity <> '')",
                                             {m_relation.sql})
                                        .rows,
                                    [](const ResultRow& row) { return row.text(0); });
    std::vector<Piece> pieces;
    for (const Column& column : m_table.columns) {
        const Term* held = column.generated ? nullptr : columnNamed(column.name);
        // A key that refers to another table's is given by the application.
        const bool numbered = held != nullptr && held->sort == Term::Sort::Integer &&
                              m_table.key == Names{column.name} && sql::sameName(column.type, "INTEGER") &&
                              !m_definition.withoutRowid && !holds("f", columnsIn(held->sql));
        if (held == nullptr || (!numbered && (column.defaultSql.empty() || sql::sameName(column.defaultSql, "NULL")))) {
            continue;
        }
        const std::string alter = fmt::format("ALTER TABLE {} ALTER {} ", m_relation.sql, held->sql);
        const auto creation = [alter, numbered, held, &column] {
            if (numbered) {
                return alter + "ADD GENERATED BY DEFAULT AS IDENTITY";
            }
            // Here SQLite takes a bare word for a string.
            const bool word = sql::tokensOf(column.defaultSql).size() == 1 &&
                              std::isalpha(static_cast<unsigned char>(column.defaultSql.front())) != 0 &&
                              !sql::fits(column.defaultSql, "CURRENT_*") &&
                              !sql::isAmong(column.defaultSql, {"TRUE", "FALSE"});
            Translator translator(column.defaultSql, {}, {});
            const Term value = word ? textTerm(column.defaultSql) : translator.expression();
            word ? void() : translator.requireEnd();
            return alter + "SET DEFAULT " + converted(value, held->sort).sql;
        };
        pieces.push_back({"DEFAULT " + m_table.name + " " + column.name, creation,
                          alter + (numbered ? "DROP IDENTITY IF EXISTS" : "DROP DEFAULT"),
                          sql::isAmong(clipped(column.name), defaulted)});
    }
    return pieces;
}

/// An unnamed constraint is named as the server would name it, unless the server may have so named one of the owner's.
std::string TableTranslator::nameOf(const Clause& clause, const std::string& suffix,
                                    const std::set<std::string>& columns) {
    const std::vector<std::string_view> tokens = sql::tokensOf(clause.second);
    const std::string wanted =
        sql::sameName(tokens.front(), "CONSTRAINT")
            ? sql::unquoted(tokens.at(1))
            : fmt::format("{}_{}_{}{}", m_name, fmt::join(columns, "_"), m_created ? "" : "sqlite_", suffix);
    std::string name = shortened(wanted);
    for (int number = 1; !m_names.insert(sql::folded(name)).second; ++number) {
        name = shortened(wanted + std::to_string(number));
    }
    return name;
}

std::string TableTranslator::besideOwn(const std::string& name) const {
    const bool isOwners =
        !m_created && holdsName(name) && !m_carried.records().contains("CONSTRAINT " + m_table.name + " " + name);
    return isOwners ? shortened(name + "_sqlite") : name;
}

/// Its `creation` is yet to be followed by the definition.
Piece TableTranslator::constraint(const std::string& name) const {
    const std::string alter = fmt::format("ALTER TABLE {} ", m_relation.sql);
    return {"CONSTRAINT " + m_table.name + " " + name,
            [=] { return alter + "ADD CONSTRAINT " + sql::quoted(name) + " "; },
            alter + "DROP CONSTRAINT IF EXISTS " + sql::quoted(name), holdsName(name)};
}

/// The planner prints expressions alike that differ only in their spelling.
bool TableTranslator::holdsCheck(const std::string& sql, const std::string& besides) const {
    const auto planOf = [this](const std::string& condition) {
        return m_connection
            .run(fmt::format("EXPLAIN (VERBOSE, COSTS OFF, FORMAT JSON) SELECT {} FROM ONLY {}", condition,
                             m_relation.sql))
            .first()
            .text(0);
    };
    const QueryResult checks =
        m_connection.run("SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint WHERE conrelid = "
                         "to_regclass($1) AND contype = 'c' AND conname <> $2",
                         {m_relation.sql, besides});
    return std::ranges::any_of(checks.rows,
                               [&](const ResultRow& check) { return planOf(check.text(0)) == planOf(sql); });
}

std::vector<Piece> TableTranslator::checks() {
    std::vector<Piece> pieces;
    std::map<std::set<std::string>, int> namesakes;
    for (const Clause& clause : clausesOf(Kind::Check)) {
        const std::string condition(sql::firstGroupOf(clause.second));
        const std::set<std::string> columns = columnsIn(condition);
        const int number = namesakes[columns]++;
        std::string name = nameOf(clause, number > 0 ? fmt::format("check{}", number) : "check", columns);
        // Only for a check with no translation does the owner's of that name stand in.
        runsWithout(notices::notTranslatable, [&] {
            name = besideOwn(name) != name && !translated(condition, true).sql.empty() ? besideOwn(name) : name;
        });
        Piece& piece = pieces.emplace_back(constraint(name));
        piece.creation = [this, condition, name, start = piece.creation()] {
            const std::string sql = asCondition(translated(condition, true));
            return sql == "true" || (!m_created && holdsCheck(sql, name)) ? ""
                                                                          : fmt::format("{}CHECK ({})", start, sql);
        };
        piece.offenders = [this, condition, columns] {
            const OffendingRows rows = offendingRows(
                m_connection, m_relation.sql, m_relation.sql, "NOT " + asCondition(translated(condition, true)),
                mapEach(columns, [this](const std::string& column) { return sqlOf(column); }));
            return notices::checkViolated(m_table.name, "CHECK (" + sql::onOneLine(condition) + ")", rows.count,
                                          rows.examples);
        };
    }
    return pieces;
}

/// `terms` and `where` are SQLite's. A case-blind unique index needs one beside the plain index, which serves look-ups.
Piece TableTranslator::indexPiece(const std::string& name, bool unique, const std::string& terms,
                                  const std::string& where) const {
    const auto translate = [this, unique, terms](bool& plain, bool hashed) {
        Names keys;
        Translator translator(terms, m_relation, m_table.name);
        do {
            const Term term = translator.expression();
            const std::string key = collationKey(term, unique ? term.collation : Collation::Binary);
            const bool descends = !translator.take("ASC") && translator.take("DESC");
            const bool isColumn = !term.name.empty() && key == term.sql;
            translator.take("AUTOINCREMENT");
            plain = plain && isColumn;
            keys.push_back(hashed && (term.sort == Term::Sort::Text || term.sort == Term::Sort::Bytes)
                               ? "md5(" + key + ")"
                               : (isColumn ? key : "(" + key + ")") + (descends ? " DESC" : ""));
        } while (translator.take(","));
        translator.requireEnd();
        return joined(keys);
    };
    const auto condition = [this, where] { return where.empty() ? "" : " WHERE " + asCondition(translated(where)); };
    bool plain = where.empty();
    const bool translatable = runsWithout(notices::notTranslatable, [&] {
        translate(plain, false);
        condition();
    });
    plain = plain && translatable;
    const std::set<std::string> columns = columnsIn(terms + " " + where);
    const bool besidePlain = !plain && unique && where.empty() && terms.find('(') == std::string::npos;
    const std::string wanted = (isFolded() ? sql::folded(name) : name) + (besidePlain ? "_nocase" : "");
    // The server makes up names for keys, so a plain index of this name may be another one.
    const Held* namesake =
        firstWhere(m_held, [&](const Held& held) { return sql::sameName(held.name, shortened(wanted)); });
    const bool isOurs = m_carried.records().contains("INDEX " + m_table.name + " " + shortened(wanted));
    const bool isTaken = translatable && namesake != nullptr && !isOurs &&
                         (contains(std::string_view("ui"), namesake->kind)
                              ? !plain || namesake->columns != columns || (unique && namesake->kind == 'i')
                              : !m_created && unique && (namesake->kind != 'U' || namesake->columns != columns));
    const std::string own = shortened(isTaken ? wanted + "1" : wanted);
    const auto creation = [=, this](bool hashed) {
        bool unused = false;
        return fmt::format("CREATE {}INDEX {} ON {} ({}){}", unique ? "UNIQUE " : "", sql::quoted(own), m_relation.sql,
                           translate(unused, hashed), condition());
    };
    // Where values are too long for a B-tree, a plain index has become one on hashes.
    return {.label = "INDEX " + m_table.name + " " + own,
            .creation = std::bind_front(creation, false),
            .removal = "DROP INDEX IF EXISTS " + quotedName(m_table.schema, own),
            .exists = holdsName(own),
            .equivalent = plain ? holds(unique ? (m_created ? "uU" : "u") : "iu", columns)
                                : !m_created && !unique && holds("IU", columns),
            .overHashes = std::bind_front(creation, true)};
}

std::vector<Piece> TableTranslator::uniqueConstraints() {
    std::vector<Piece> pieces;
    for (const auto& [column, text] : concatenated(clausesOf(Kind::PrimaryKey), clausesOf(Kind::Unique))) {
        const std::string terms = column.empty() ? std::string(sql::firstGroupOf(text)) : sql::quoted(column);
        pieces.push_back(
            indexPiece(fmt::format("{}_{}_key", m_name, fmt::join(columnsIn(terms), "_")), true, terms, {}));
    }
    return pieces;
}

std::vector<std::string> TableTranslator::renamings() const {
    std::vector<std::string> statements;
    for (const auto& [column, text] :
         m_created ? concatenated(clausesOf(Kind::PrimaryKey), clausesOf(Kind::Unique)) : std::vector<Clause>()) {
        const std::vector<std::string_view> tokens = sql::tokensOf(text);
        const std::set<std::string> columns =
            columnsIn(column.empty() ? std::string(sql::firstGroupOf(text)) : sql::quoted(column));
        const Held* held =
            firstWhere(m_held, [&](const Held& each) { return each.kind == 'u' && each.columns == columns; });
        if (const std::string name = sql::sameName(tokens.front(), "CONSTRAINT") ? sql::unquoted(tokens.at(1)) : "";
            held != nullptr && !name.empty() && !holdsName(clipped(name))) {
            statements.push_back(fmt::format("ALTER TABLE {} RENAME CONSTRAINT {} TO {}", m_relation.sql,
                                             sql::quoted(held->name), sql::quoted(name)));
        }
    }
    return statements;
}

/// Django declares these in SQLite with types that say nothing of what it expects of a server.
void TableTranslator::listDjangosFields(const ApplySpec& apply, Findings& findings) const {
    const auto isIn = [this](Kind kind, const std::string& column, const char* word) {
        return std::ranges::any_of(clausesOf(kind), [&](const Clause& clause) {
            return clause.first == column && sql::mentions(clause.second, word);
        });
    };
    for (const Column& column : m_created ? m_table.columns : std::vector<Column>()) {
        const char* type = column.type == "char(32)"                      ? "uuid"
                           : column.type == "char(39)"                    ? "inet"
                           : isIn(Kind::Check, column.name, "JSON_VALID") ? "jsonb"
                           : column.type == "bigint" && !isIn(Kind::References, column.name, "REFERENCES") &&
                                   !contains(m_table.key, column.name)
                               ? "bigint / interval"
                               : nullptr;
        if (type != nullptr && !chosenTypeOf(apply, m_table.name, column.name)) {
            findings.push_back(notices::djangoExpectsType(m_table.name, column.name, type));
        }
    }
}

void TableTranslator::listIfHidden(Findings& findings) const {
    const QueryResult hiding = m_connection.run(R"(
        SELECT nspname FROM pg_settings, unnest(string_to_array(reset_val, ',')) WITH ORDINALITY path(entry, place)
        JOIN pg_namespace n ON trim(entry) IN (nspname, quote_ident(nspname))
            OR trim(entry) = '"$user"' AND nspname = current_user
        JOIN pg_class ON relnamespace = n.oid AND relname IN ($1::name, lower($1)::name)
        WHERE name = 'search_path' ORDER BY place LIMIT 1)",
                                                {m_name});
    if (m_table.schema.empty() && !hiding.empty() && hiding.first().view(0) != "public") {
        findings.push_back(notices::tableHidden(m_name, hiding.first().text(0)));
    }
}

Piece TableTranslator::index(const SchemaObject& index) {
    const std::string_view rest = afterFirstGroup(index.sql);
    const std::vector<std::string_view> tokens = sql::tokensOf(rest);
    return indexPiece(index.name, sql::startsWithWords(index.sql, {"CREATE", "UNIQUE"}),
                      std::string(sql::firstGroupOf(index.sql)),
                      tokens.empty() ? "" : std::string(tokens.front().end(), rest.end()));
}

void TableTranslator::remark(const ApplySpec& apply, Findings& findings) const {
    for (const Column& column : m_created ? m_table.columns : std::vector<Column>()) {
        const Term* held = column.generated ? nullptr : columnNamed(column.name);
        const std::string native = nativeTypeFor(m_connection, column.type);
        const bool strays = held != nullptr &&
                            (native.empty() ? held->sort == Term::Sort::Text && typeForDeclared(column.type) != "text"
                                            : held->sort <= Term::Sort::Bytes);
        if (strays && !chosenTypeOf(apply, m_table.name, column.name)) {
            findings.push_back(notices::columnStaysLoose(m_table.name, column.name, column.type,
                                                         held->sort == Term::Sort::Text    ? "text"
                                                         : held->sort == Term::Sort::Bytes ? "bytea"
                                                         : held->sort == Term::Sort::Real  ? "numeric"
                                                                                           : "bigint"));
        }
        if (held != nullptr && held->sort == Term::Sort::Bytes && !chosenTypeOf(apply, m_table.name, column.name)) {
            const ColumnContents contents = held->contents();
            if (contents.numbers || contents.texts || sql::affinityOf(column.type, false) == Affinity::Text) {
                findings.push_back(notices::textHoldsBlobs(m_table.name, column.name));
            }
        }
        if (held != nullptr && held->collation == Collation::NoCase) {
            findings.push_back(notices::caseCountsNow(m_table.name, column.name));
        }
    }
    const std::vector<std::string_view> tokens =
        m_created ? sql::tokensOf(m_table.sql) : std::vector<std::string_view>();
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        const bool resolves = sql::sameName(tokens[i - 1], "ON") && sql::sameName(tokens[i], "CONFLICT") &&
                              sql::isAmong(tokens[i + 1], {"REPLACE", "IGNORE"});
        if (resolves || (sql::sameName(tokens[i], "COLLATE") &&
                         !sql::isAmong(sql::unquoted(tokens[i + 1]), {"BINARY", "NOCASE", "RTRIM"}))) {
            appendOnce(findings,
                       notices::objectRefused("TABLE " + m_table.name,
                                              fmt::format("{}{} {}", resolves ? "ON " : "", tokens[i], tokens[i + 1])));
        }
    }
}

} // namespace redoweave::postgres
