#include "engine/rules/ForeignKeys.h"

#include "engine/base/SqlText.h"
#include "engine/base/TableDefinition.h"
#include "engine/rules/Matching.h"
#include "engine/rules/TransformPlan.h"

#include <algorithm>
#include <span>

namespace redoweave {
namespace {

/// What a foreign key refers to: the table's name, and then those of the columns that it lists.
using Parent = std::vector<std::string>;

/// The tokens of a foreign key that make its Parent.
std::vector<std::string_view> parentTokensOf(std::string_view clause) {
    const std::vector<std::string_view> tokens = sql::tokensOf(clause);
    auto next = std::ranges::find_if(tokens, [](std::string_view token) { return sql::sameName(token, "REFERENCES"); });
    if (tokens.end() - next < 2) {
        return {};
    }
    std::vector<std::string_view> names{next[1]};
    for (next += 2; tokens.end() - next > 1 && *next == (names.size() == 1 ? "(" : ","); next += 2) {
        names.push_back(next[1]);
    }
    return names;
}

/// The parent's names after the steps. Nothing where they drop or set one of its columns.
std::optional<Parent> parentAfter(const Parent& parent, const std::vector<TransformStep>& steps) {
    const TableName table = TableName::plain(parent.front());
    Parent result{table.after(steps).name};
    for (const std::string& column : std::span(parent).subspan(1)) {
        const std::optional<std::string> name = exposedNameOf(table, Operand{column}, steps);
        if (!name) {
            return std::nullopt;
        }
        result.push_back(*name);
    }
    return result;
}

/// The parent's names after an element's rules. Nothing unless all the rules that deliver its rows agree.
std::optional<Parent> deliveredParent(const Parent& parent, const ElementRules& rules, const std::string& origin) {
    std::optional<Parent> agreed;
    for (const RuleOperation operation : rowOperations) {
        for (const Rule* rule : decidersOf(rules, origin, TableName::plain(parent.front()), operation).admitting) {
            if (!rule->execute) {
                continue;
            }
            const std::optional<Parent> delivered = parentAfter(parent, rule->transform);
            if (!delivered || (agreed && agreed != delivered)) {
                return std::nullopt;
            }
            agreed = delivered;
        }
    }
    return agreed;
}

/// The text of a foreign key of table `child` after the rules. Empty where it is left out.
std::string followed(const std::string& clause, const std::string& child, const ElementRules& rules,
                     const std::string& origin) {
    const std::vector<std::string_view> tokens = parentTokensOf(clause);
    const Parent parent = mapEach(tokens, sql::unquoted);
    if (parent.empty() || sql::sameName(parent.front(), child)) { // The table's own transformation renames these.
        return clause;
    }
    const std::optional<Parent> delivered = deliveredParent(parent, rules, origin);
    if (!delivered || sql::sameName(delivered->front(), child)) { // It would pass for a reference to the table itself.
        return {};
    }
    std::string text = clause;
    for (std::size_t i = tokens.size(); i-- > 0;) {
        if ((*delivered)[i] != parent[i]) {
            text.replace(static_cast<std::size_t>(tokens[i].data() - clause.data()), tokens[i].size(),
                         sql::quoted((*delivered)[i]));
        }
    }
    return text;
}

} // namespace

SchemaObject withParentsFollowed(SchemaObject table, const ElementRules& rules, const std::string& origin) {
    if (table.type != ObjectType::Table || table.native || !sql::mentions(table.sql, "REFERENCES")) {
        return table;
    }
    const auto changes = [&](std::vector<sql::Clause>& clauses) {
        bool changed = false;
        for (sql::Clause& clause : clauses) {
            if (clause.kind == sql::Clause::Kind::References) {
                std::string text = followed(clause.text, table.name, rules, origin);
                changed = changed || text != clause.text;
                clause.text = std::move(text);
            }
        }
        std::erase_if(clauses, [](const sql::Clause& clause) { return clause.text.empty(); });
        return changed;
    };
    sql::TableDefinition definition(table.sql, table.columns.size());
    bool changed = changes(definition.constraints);
    for (std::size_t i = 0; i < definition.columns.size(); ++i) {
        if (changes(definition.columns[i].clauses)) {
            table.columns[i].sql = definition.columns[i].text();
            changed = true;
        }
    }
    if (changed) {
        table.sql = definition.text();
    }
    return table;
}

} // namespace redoweave
