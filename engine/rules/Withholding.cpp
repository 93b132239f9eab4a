#include "engine/rules/Withholding.h"

#include "engine/base/notices/Migrations.h"
#include "engine/rules/TransformPlan.h"
#include "engine/topology/file/Toml.h"

#include <algorithm>

namespace redoweave {
namespace {

using Kind = Borrowing::Kind;
using Rules = std::vector<const Rule*>;

/// What an element's rules do to a table's inserts.
class InsertVisibility {
public:
    InsertVisibility(const ElementRules& rules, const std::string& origin, const TableName& table)
        : m_table(table), m_deciders(decidersOf(rules, origin, table, RuleOperation::Insert)) {
        const TableRules own(rules, origin, table);
        m_excluded = std::ranges::any_of(own.exclude, [](const Rule* rule) { return discardsAll(*rule); });
    }

    [[nodiscard]] bool excluded() const { return m_excluded; }
    [[nodiscard]] bool passes() const { return !m_deciders.admitting.empty(); }

    /// The rules by which some rows stay behind.
    [[nodiscard]] Rules conditions() const {
        Rules found = allWhere(m_deciders.narrowing, [](const Rule* rule) { return !rule->when.empty(); });
        if (passes() && !(m_deciders.admitting.back()->when.empty() && m_deciders.admitting.back()->subset.empty())) {
            found.insert(found.end(), m_deciders.admitting.begin(), m_deciders.admitting.end());
        }
        return found;
    }

    [[nodiscard]] bool hides(const Operand& column) const {
        return std::ranges::any_of(m_deciders.admitting,
                                   [&](const Rule* rule) { return !exposedNameOf(m_table, column, rule->transform); });
    }

    /// Whether the user has decided about the column: it is hidden, or a step keeps it by its name.
    [[nodiscard]] bool decides(const Operand& column) const {
        const auto keeps = [&](const TransformStep& step) {
            return step.kind == TransformStep::Kind::KeepColumns && sql::isAmong(column.name, step.names);
        };
        return std::ranges::all_of(m_deciders.admitting, [&](const Rule* rule) {
            return !exposedNameOf(m_table, column, rule->transform) || std::ranges::any_of(rule->transform, keeps);
        });
    }

    /// Empty where it does not pass.
    [[nodiscard]] std::string outcome() const {
        return passes() ? m_table.after(m_deciders.admitting.front()->transform).name : std::string();
    }

private:
    TableName m_table;
    Deciders m_deciders;
    bool m_excluded = false;
};

/// Whether `test` holds for what the rules do to a borrowing's original under one of its names.
template <typename Test>
bool underAnyName(const ElementRules& rules, const std::string& origin, const Borrowing& borrowing, const Test& test) {
    return std::ranges::any_of(borrowing.tables,
                               [&](const std::string& name) { return test(InsertVisibility(rules, origin, name)); });
}

const Operand* columnNamed(const std::vector<Operand>& columns, const std::string& name) {
    return firstWhere(columns, [&](const Operand& column) { return sql::sameName(column.name, name); });
}

/// Whether the table's own rules would let through what they hide of the original.
bool reveals(const ElementRules& rules, const std::string& origin, const InsertVisibility& own,
             const std::vector<Operand>& columns, const Borrowing& borrowing) {
    const Operand* borrower = borrowing.kind == Kind::Values ? columnNamed(columns, borrowing.borrower) : nullptr;
    if (borrowing.kind == Kind::Index ||
        (borrowing.kind == Kind::Values && (borrower == nullptr || own.decides(*borrower)))) {
        return false;
    }
    return underAnyName(rules, origin, borrowing, [&](const InsertVisibility& original) {
        const auto isHidden = [&](const std::string& name) {
            const Operand* namesake = borrowing.kind == Kind::Rows ? columnNamed(columns, name) : nullptr;
            return original.hides({name}) && (namesake == nullptr || !own.hides(*namesake));
        };
        // A copy that lands in its original's table would collide with it there.
        const bool whole = borrowing.kind == Kind::Rows && original.passes() &&
                           ((!original.conditions().empty() && original.conditions() != own.conditions()) ||
                            original.outcome() == own.outcome());
        return original.excluded() || whole || std::ranges::any_of(borrowing.columns, isHidden);
    });
}

Notice doubtAbout(const ElementRules& rules, const TableName& table, const std::string& column,
                  const std::string& original) {
    const std::string name = tomlString(column);
    return notices::columnInDoubt(rules.element, table.name, column, original, "{ drop_column = " + name + " }",
                                  "{ keep_columns = [\"*\", " + name + "] }");
}

} // namespace

std::string ruleNaming(const std::string& table) {
    return "{ table = " + tomlString(table) + " }";
}

std::string admissionOf(const ElementRules& rules, const std::string& table) {
    return ruleNaming(table) + (rules.include ? "" : ", " + ruleNaming("*"));
}

std::optional<Notice> withholding(const ElementRules& rules, const std::string& origin, const TableName& table,
                                  const std::vector<Operand>& columns) {
    if (table.ancestry.empty() || isNamedInFull(rules, origin, table)) {
        return std::nullopt;
    }
    const InsertVisibility own(rules, origin, table);
    const auto because = [&](const std::string& original) {
        return own.passes()
                   ? std::optional(notices::rowsWithheld(rules.element, table.name, original,
                                                         admissionOf(rules, table.name), ruleNaming(table.name)))
                   : std::nullopt;
    };
    for (const TableName& former : table.formers()) {
        if (InsertVisibility(rules, origin, former).excluded()) {
            return because(former.name);
        }
    }
    for (const Borrowing& borrowing : table.ancestry.borrowings) {
        if (borrowing.fromFirstRow && reveals(rules, origin, own, columns, borrowing)) {
            return because(borrowing.tables.front());
        }
    }
    return std::nullopt;
}

bool withholdsIndex(const ElementRules& rules, const std::string& origin, const Ancestry& ancestry) {
    return std::ranges::any_of(ancestry.borrowings, [&](const Borrowing& borrowing) {
        if (borrowing.kind != Kind::Index || isNamedInFull(rules, origin, borrowing.borrower)) {
            return false;
        }
        const auto conceals = [&](const InsertVisibility& original) {
            return original.excluded() || !original.conditions().empty() ||
                   std::ranges::any_of(borrowing.columns,
                                       [&](const std::string& name) { return original.hides({name}); });
        };
        return underAnyName(rules, origin, borrowing, conceals) ||
               !underAnyName(rules, origin, borrowing, std::mem_fn(&InsertVisibility::passes));
    });
}

void requireNoDoubt(const ElementRules& rules, const std::string& origin, const TableName& table,
                    const std::vector<Operand>& columns) {
    if (table.ancestry.empty()) {
        return;
    }
    const InsertVisibility own(rules, origin, table);
    for (const Borrowing& borrowing : own.passes() ? table.ancestry.borrowings : std::vector<Borrowing>()) {
        if (borrowing.fromFirstRow || !reveals(rules, origin, own, columns, borrowing)) {
            continue;
        }
        const std::string& original = borrowing.tables.front();
        if (borrowing.kind == Kind::Values) {
            throw Error(doubtAbout(rules, table, borrowing.borrower, original + "." + borrowing.columns.at(0)));
        }
        if (!isNamedInFull(rules, origin, table)) {
            throw Error(notices::tableInDoubt(rules.element, table.name, original, admissionOf(rules, table.name),
                                              ruleNaming(table.name)));
        }
    }
    // The rules of only one of its names are followed, and those of another may hide more.
    std::vector<TableName> names = table.formers();
    if (!names.empty()) {
        names.emplace_back(table).ancestry = {};
    }
    for (const TableName& name : names) {
        const InsertVisibility other(rules, origin, name);
        for (const Operand& column : columns) {
            if (other.hides(column) && !own.hides(column) && !own.decides(column)) {
                throw Error(doubtAbout(rules, table, column.name, name.name + "." + column.name));
            }
        }
    }
}

} // namespace redoweave
