#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/backends/postgres/cutover/Carried.h"
#include "engine/backends/postgres/cutover/Translator.h"
#include "engine/base/TableDefinition.h"
#include "engine/spi/CutOverTarget.h"

#include <set>

namespace redoweave::postgres {

/// One object of a SQLite origin's schema, and how to make it at the target.
struct Piece {
    std::string label; ///< For a person. It is also the key of its record.
    /// Gives the statement that creates it, or an empty one where nothing is needed. Throws notices::notTranslatable.
    std::function<std::string()> creation;
    std::string removal;
    bool exists = false;             ///< The target has an object of its name, or its column has a default.
    bool equivalent = false;         ///< The target's owner has made another object for the same purpose.
    std::optional<Notice> shortfall; ///< What that object lacks.
    /// Names the rows for which the server has refused it. May be null.
    std::function<Notice()> offenders;
    std::function<std::string()> overHashes; ///< As `creation`, for an index whose values prove too long. May be null.
    std::vector<std::string> dependents; ///< The labels of later pieces that have to go before it can, in that order.
};

/// The target's table or view by this quoted and qualified name, with no columns if there is none.
Relation relationAt(Connection& connection, const std::string& name);

/// Works out the pieces of one table of SQLite's, against the target's table as it is at construction. The arguments
/// must outlive it, and it must outlive its pieces. It blocks on the connection, and throws Error.
class TableTranslator {
public:
    using ParentNamed = std::function<const TableTranslator*(const std::string& table)>;

    TableTranslator(Connection& connection, const SchemaObject& table, const CutOverOrigin& origin,
                    const Carried& carried);

    /// With the collations of SQLite's columns.
    [[nodiscard]] const Relation& relation() const { return m_relation; }
    [[nodiscard]] bool isFolded() const { return m_name != m_table.name; }

    std::vector<Piece> generatedColumns();
    std::vector<Piece> defaults();
    std::vector<Piece> checks();
    std::vector<Piece> uniqueConstraints();
    /// The statements that give a created table's keys the names that they have in SQLite.
    [[nodiscard]] std::vector<std::string> renamings() const;
    Piece index(const SchemaObject& index);
    std::vector<Piece> foreignKeys(const ApplySpec& apply, const ParentNamed& parentNamed);
    /// Adds what an application may notice, and the clauses that have no equivalent.
    void remark(const ApplySpec& apply, Findings& findings) const;
    void listDjangosFields(const ApplySpec& apply, Findings& findings) const;
    /// Lists it if the role's search path leads to another table of its name.
    void listIfHidden(Findings& findings) const;

private:
    /// A constraint or an index that the target's table has.
    struct Held {
        std::string name;
        char kind = 0; ///< (c)heck, (f)oreign key, (u)nique or plain (i)ndex, or in upper case one with expressions.
        std::set<std::string> columns;
    };
    struct ForeignKey;
    using Clause = std::pair<std::string, std::string>; ///< The column that has it, if any, and its text.

    void readColumns();
    [[nodiscard]] const Term* columnNamed(const std::string& name) const;
    [[nodiscard]] std::string sqlOf(const std::string& column) const;
    [[nodiscard]] std::vector<Clause> clausesOf(sql::Clause::Kind kind) const;
    [[nodiscard]] std::set<std::string> columnsIn(std::string_view text) const;
    [[nodiscard]] bool holds(std::string_view kinds, const std::set<std::string>& columns) const;
    [[nodiscard]] bool holdsName(const std::string& name) const;
    [[nodiscard]] Term translated(std::string_view expression, bool inCheck = false) const;
    [[nodiscard]] std::string nameOf(const Clause& clause, const std::string& suffix,
                                     const std::set<std::string>& columns);
    [[nodiscard]] Piece constraint(const std::string& name) const;
    /// `name`, or another where the table's owner has given it to a constraint.
    [[nodiscard]] std::string besideOwn(const std::string& name) const;
    [[nodiscard]] bool isUsedInExpressions(const std::string& column) const;
    [[nodiscard]] bool holdsCheck(const std::string& sql, const std::string& besides) const;
    [[nodiscard]] Piece indexPiece(const std::string& name, bool unique, const std::string& terms,
                                   const std::string& where) const;
    [[nodiscard]] std::string retypingOf(const std::string& column, const TableTranslator& parent,
                                         const std::string& key) const;
    [[nodiscard]] ForeignKey keyOf(const Clause& clause, const ParentNamed& parentNamed) const;
    [[nodiscard]] std::string definitionOf(const ForeignKey& key, const ApplySpec& apply) const;
    void compareWithOwn(const ForeignKey& key, Piece& piece) const;

    Connection& m_connection;
    const SchemaObject& m_table;
    const CutOverOrigin& m_origin;
    const Carried& m_carried;
    sql::TableDefinition m_definition;
    std::string m_name; ///< At the target.
    Relation m_relation;
    bool m_created; ///< By an apply.
    std::vector<Held> m_held;
    std::set<std::string> m_names; ///< Of the constraints so far. In SQLite, two may have the same.
};

} // namespace redoweave::postgres
