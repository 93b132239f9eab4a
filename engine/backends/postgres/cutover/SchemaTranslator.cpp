#include "engine/backends/postgres/cutover/SchemaTranslator.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/cutover/Carried.h"
#include "engine/backends/postgres/cutover/TableTranslator.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/base/SqlQueries.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Moves.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

class SchemaTranslator {
public:
    SchemaTranslator(Connection& connection, const CutOverOrigin& origin, Findings& findings)
        : m_connection(connection), m_origin(origin), m_findings(findings),
          m_carried(connection, origin.node, "translation") {}

    void run(const ApplySpec& apply) {
        readTables();
        for (auto& [name, table] : m_tables) {
            makeAll(table.generatedColumns());
        }
        readTables();
        for (auto& [name, table] : m_tables) {
            makeAll(table.defaults());
            makeAll(table.checks());
            makeAll(table.uniqueConstraints());
            for (const std::string& statement : table.renamings()) { // Another table may have taken the name.
                betweenApplies(m_connection, [&] { m_connection.run(statement); });
            }
            table.remark(apply, m_findings);
            table.listIfHidden(m_findings);
            if (m_tables.contains("django_migrations")) {
                table.listDjangosFields(apply, m_findings);
            }
        }
        for (const SchemaObject& object : m_origin.objects) {
            if (const auto table = m_tables.find(sql::folded(object.table));
                object.type == ObjectType::Index && table != m_tables.end()) {
                make(table->second.index(object));
            }
        }
        for (auto& [name, table] : m_tables) {
            makeAll(table.foreignKeys(apply, [this](const std::string& parent) {
                const auto found = m_tables.find(sql::folded(parent));
                return found != m_tables.end() ? &found->second : nullptr;
            }));
        }
        makeViews();
        listTheRest();
        removeLeftovers();
    }

private:
    /// A table that the target lacks is found by the comparison.
    void readTables() {
        m_tables.clear();
        for (const SchemaObject& object : m_origin.objects) {
            if (object.type == ObjectType::Table && object.owner.empty()) {
                const auto table =
                    m_tables.try_emplace(sql::folded(object.name), m_connection, object, m_origin, m_carried).first;
                m_folds = m_folds || table->second.isFolded();
                if (table->second.relation().columns.empty()) {
                    m_tables.erase(table);
                }
            }
        }
    }

    void makeAll(const std::vector<Piece>& pieces) {
        std::ranges::for_each(pieces, [this](const Piece& piece) { make(piece); });
    }

    void make(const Piece& piece) {
        m_wanted.insert(piece.label);
        const bool carried = m_carried.records().contains(piece.label);
        if (!carried && (piece.exists || piece.equivalent)) {
            if (piece.shortfall) {
                m_findings.push_back(*piece.shortfall);
            }
            return;
        }
        try {
            const std::string statement = piece.creation();
            const std::string version = std::to_string(hashOf(statement));
            if (statement.empty()) {
                m_wanted.erase(piece.label);
                return;
            }
            if (piece.exists && m_carried.isCurrent(piece.label, version)) {
                return;
            }
            for (const std::string& label : piece.dependents) {
                remove(label);
            }
            const std::optional<Error> refusal = m_carried.carry(piece.label, {version, piece.removal}, [&] {
                if (carried) {
                    m_connection.run(piece.removal);
                }
                try {
                    m_connection.attempt(statement, {}, false);
                } catch (const Error& error) {
                    m_connection.run(stateOf(error) == "54000" && piece.overHashes ? piece.overHashes() : throw error);
                }
            });
            if (refusal) {
                m_findings.push_back(piece.offenders && stateOf(*refusal) == "23514"
                                         ? piece.offenders()
                                         : notices::objectRefused(piece.label, reasonOf(*refusal)));
            }
        } catch (const Error& error) {
            const Notice& notice = error.notice();
            m_findings.push_back(notices::notTranslatable.matches(notice)
                                     ? notices::objectNotTranslated(piece.label, notice.arguments.front())
                                 : notices::serverRefused.matches(notice)
                                     ? notices::objectRefused(piece.label, reasonOf(error))
                                     : throw error);
        }
    }

    /// The target's view or table of that name, in either spelling. It has no columns if there is none.
    Relation relationNamed(const std::string& name) {
        Relation exact = relationAt(m_connection, sqlNameOf({}, name));
        return exact.columns.empty() ? relationAt(m_connection, sqlNameOf({}, sql::folded(name))) : exact;
    }

    Relation resolve(const std::string& name) {
        if (const auto table = m_tables.find(sql::folded(name)); table != m_tables.end()) {
            Relation relation = table->second.relation();
            for (Term& column : relation.columns) {
                column.sql += column.enumerated ? "::text" : "";
                column.sort = std::exchange(column.enumerated, false) ? Term::Sort::Text : column.sort;
            }
            return relation;
        }
        const SchemaObject* view = firstWhere(m_origin.objects, [&](const SchemaObject& each) {
            return each.type == ObjectType::View && sql::sameName(each.name, name);
        });
        Relation relation = view != nullptr ? relationNamed(view->name) : Relation();
        if (relation.columns.empty()) {
            refuseToTranslate(name);
        }
        const std::vector<Term> translated = entryOrDefault(m_viewColumns, view->name);
        for (std::size_t i = 0; i < translated.size() && i < relation.columns.size(); ++i) {
            relation.columns[i].collation = translated[i].collation;
            relation.columns[i].untyped = translated[i].untyped;
            relation.columns[i].surelyReal = translated[i].surelyReal;
            relation.columns[i].contents = translated[i].contents;
        }
        return relation;
    }

    std::string creationOf(const SchemaObject& view, const std::string& name) {
        Translator text(view.sql, [this](const std::string& used) { return resolve(used); });
        text.expect("CREATE");
        text.expect("VIEW");
        text.name();
        std::vector<std::string> columns;
        if (!text.take("AS")) {
            columns = mapEach(text.names(),
                              [this](const std::string& column) { return m_folds ? sql::folded(column) : column; });
            text.expect("AS");
        }
        const Relation query = text.query(m_folds);
        text.requireEnd();
        m_viewColumns[view.name] = query.columns;
        return fmt::format("CREATE VIEW {}{} AS {}", name, columns.empty() ? "" : "(" + sql::quotedList(columns) + ")",
                           query.sql);
    }

    /// A view uses more than each of those that it uses.
    void makeViews() {
        auto views = allWhere(pointersTo(m_origin.objects),
                              [](const SchemaObject* each) { return each->type == ObjectType::View; });
        std::ranges::stable_sort(views, {}, [](const SchemaObject* view) { return view->uses.size(); });
        for (const SchemaObject* view : views) {
            const std::string name = sqlNameOf({}, m_folds ? sql::folded(view->name) : view->name);
            Piece piece{"VIEW " + view->name, [&] { return creationOf(*view, name); }, "DROP VIEW IF EXISTS " + name,
                        !relationNamed(view->name).columns.empty()};
            for (auto later = views.rbegin(); *later != view; ++later) {
                if (sql::isAmong(view->name, (*later)->uses)) {
                    piece.dependents.push_back("VIEW " + (*later)->name);
                }
            }
            make(piece);
        }
    }

    void listTheRest() {
        for (const SchemaObject& object : m_origin.objects) {
            if (object.type == ObjectType::VirtualTable && relationNamed(object.name).columns.empty()) {
                m_findings.push_back(notices::objectNotCarried("VIRTUAL TABLE " + object.name));
            } else if (object.type == ObjectType::Trigger &&
                       m_connection.run("SELECT FROM pg_trigger WHERE lower(tgname) = lower($1::name)", {object.name})
                           .empty()) {
                m_findings.push_back(notices::objectNotCarried("TRIGGER " + object.name));
            }
        }
    }

    /// Returns whether there was such a piece of ours, and it has gone.
    bool remove(const std::string& label) {
        const auto record = m_carried.records().find(label);
        return record != m_carried.records().end() &&
               !m_carried.remove(label, [&] { m_connection.run(record->second.detail); });
    }

    /// One may depend on another. A removal that fails to the end is of an object whose table has gone.
    void removeLeftovers() {
        std::vector<std::string> labels = mapEach(m_carried.records(), [](const auto& record) { return record.first; });
        std::erase_if(labels, [this](const std::string& label) { return m_wanted.contains(label); });
        while (std::erase_if(labels, [this](const std::string& label) { return remove(label); }) > 0) {
        }
        for (const std::string& label : labels) {
            m_carried.remove(label, [] {});
        }
    }

    Connection& m_connection;
    const CutOverOrigin& m_origin;
    Findings& m_findings;
    Carried m_carried;
    std::map<std::string, TableTranslator> m_tables; ///< By their names in lower case.
    std::map<std::string, std::vector<Term>> m_viewColumns;
    bool m_folds = false; ///< The application names the target's tables without quotes.
    std::set<std::string> m_wanted;
};

} // namespace

void translateSchema(Connection& connection, const ApplySpec& apply, const CutOverOrigin& origin, Findings& findings) {
    SchemaTranslator(connection, origin, findings).run(apply);
}

} // namespace redoweave::postgres
