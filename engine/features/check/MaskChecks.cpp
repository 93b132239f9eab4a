#include "engine/base/SqlText.h"
#include "engine/base/notices/Previews.h"
#include "engine/features/check/CheckParts.h"
#include "engine/features/check/TableFlow.h"
#include "engine/rules/DeliveredTable.h"
#include "engine/rules/KeyedHash.h"
#include "engine/spi/Inspector.h"
#include "engine/spi/OutdatedTable.h"
#include "engine/topology/Spelling.h"

namespace redoweave::check {
namespace {

using Deliveries = std::vector<DeliveredTable>;

/// How a column is set. Nothing where it does not arrive.
std::optional<std::string> recipeOf(const Deliveries& deliveries, const std::string& source) {
    for (const DeliveredTable& delivery : deliveries) {
        for (const auto& [name, column] : delivery.columns) {
            if (sql::sameName(column.source, source) && column.recipe != "NULL;") {
                return column.recipe;
            }
        }
    }
    return std::nullopt;
}

const Column* columnIn(const SchemaObject& table, const std::string& name) {
    return firstWhere(table.columns, [&](const Column& column) { return sql::sameName(column.name, name); });
}

/// Whether a recipe is a hash of a column as it is.
bool isPlainHash(const std::string& recipe) {
    const std::vector<std::string_view> tokens = sql::tokensOf(recipe);
    return tokens.size() == 7 && sql::sameName(tokens.front(), "keyed_hash");
}

/// The number in a type such as "character(5)", or the precision in "numeric(10,2)". 0 if there is none.
int lengthOf(const std::string& type) {
    const std::size_t open = type.find('(');
    return open == std::string::npos ? 0 : static_cast<int>(std::strtol(&type[open + 1], nullptr, 10));
}

bool isWholeNumber(const std::string& type) {
    return sql::isAmong(type, {"smallint", "integer", "bigint"}) || sql::fits(type, "numeric(*,0)");
}

/// For a server's type. A whole number's hash may have 19 digits, and any other value's 32.
bool refusesHash(const std::string& type) {
    if (sql::fits(type, "numeric*")) {
        return !isWholeNumber(type) || lengthOf(type) < 19;
    }
    if (sql::fits(type, "char*(*") || sql::fits(type, "varchar(*")) {
        return lengthOf(type) < 32;
    }
    return std::ranges::any_of(std::array{"date", "time*", "interval*", "boolean", "inet", "cidr", "macaddr*", "*[]"},
                               [&](const char* pattern) { return sql::fits(type, pattern); });
}

bool spellsOtherwise(const Column& child, const Column& parent) {
    if (!child.native || !parent.native) {
        return sql::mentions(parent.sql, "NOCASE") || sql::mentions(parent.sql, "RTRIM");
    }
    const std::string& one = child.native->type;
    const std::string& other = parent.native->type;
    const auto isPlainText = [](const std::string& type) {
        return type == "text" || type.starts_with("character varying");
    };
    return sql::fits(other, "*citext") ||
           (one != other && !(isWholeNumber(one) && isWholeNumber(other)) && !(isPlainText(one) && isPlainText(other)));
}

class MaskChecker {
public:
    MaskChecker(const Topology& topology, const Leg& leg, const Summaries& summaries, Problems& found)
        : m_topology(topology), m_leg(leg), m_summaries(summaries), m_found(found) {
        for (const auto& [element, sets] : leg.ruleSets()) {
            if (sets->include || sets->exclude) {
                m_hashes = m_hashes || !hashKeysIn(topology, *element, *sets).empty();
                m_rules.push_back(rulesOf(topology, *element, *sets));
            }
        }
    }

    void run() {
        if (m_rules.empty()) {
            return;
        }
        const NodeSpec& node = *m_leg.nodes.front();
        const std::vector<TableSummary>& tables = m_summaries.at(node.name).tables;
        for (const TableSummary& table : tables) {
            const Deliveries deliveries = deliveriesOf(m_rules, node.name, table.object);
            checkBypass(table.name, deliveries);
            for (const DeliveredTable& delivery : deliveries) {
                checkTypes(table.object, delivery);
            }
        }
        for (const Reference& reference : m_hashes && !node.address.text.empty()
                                              ? inspectorOf(node).references(m_topology.locationOf(node))
                                              : std::vector<Reference>()) {
            const TableSummary* child = named(tables, reference.table);
            if (const TableSummary* parent = named(tables, reference.parent); child != nullptr && parent != nullptr) {
                checkJoin(reference, child->object, parent->object);
            }
        }
    }

private:
    void report(Notice notice) { appendOnce(m_found, problemAt(m_rules.back().element, "include", std::move(notice))); }

    /// The rows that a rule's condition passes over go on to the next rule.
    void checkBypass(const std::string& table, const Deliveries& deliveries) {
        for (auto later = deliveries.begin(); later != deliveries.end(); ++later) {
            for (const auto& [name, column] : later->columns) {
                const auto masks = [&, &source = column.source](const DeliveredTable& earlier) {
                    return recipeOf({earlier}, source) != "";
                };
                if (column.recipe.empty() && !column.source.empty() && std::any_of(deliveries.begin(), later, masks)) {
                    report(notices::maskBypassed(table, column.source));
                }
            }
        }
    }

    void checkTypes(const SchemaObject& table, const DeliveredTable& delivery) {
        const NodeSpec& target = *m_leg.nodes.back();
        const auto summary = m_summaries.find(target.name);
        const TableSummary* held =
            summary != m_summaries.end() ? named(summary->second.tables, delivery.table.name) : nullptr;
        for (const auto& [name, column] : delivery.columns) {
            if (target.address.isFile() || !isPlainHash(column.recipe)) {
                continue;
            }
            const Column* typed = held != nullptr ? columnIn(held->object, name) : nullptr;
            typed = typed != nullptr ? typed : columnIn(table, column.source);
            const std::string* chosen = columnTypeOf(m_leg.apply->columnTypes, delivery.table.name, name);
            const std::string type = chosen != nullptr                   ? *chosen
                                     : typed != nullptr && typed->native ? typed->native->type
                                                                         : "";
            if (refusesHash(type)) {
                report(notices::hashDoesNotFit(delivery.table.name, name, type));
            }
        }
    }

    void checkJoin(const Reference& reference, const SchemaObject& child, const SchemaObject& parent) {
        const Deliveries children = deliveriesOf(m_rules, m_leg.capture->node, child);
        const Deliveries parents = deliveriesOf(m_rules, m_leg.capture->node, parent);
        for (std::size_t i = 0; i < std::min(reference.columns.size(), reference.parentColumns.size()); ++i) {
            const Column* from = columnIn(child, reference.columns[i]);
            const Column* to = columnIn(parent, reference.parentColumns[i]);
            const std::optional<std::string> one = recipeOf(children, reference.columns[i]);
            const std::optional<std::string> other = recipeOf(parents, reference.parentColumns[i]);
            if (!one || !other || from == nullptr || to == nullptr) {
                continue;
            }
            if (hashKeysIn(*one) != hashKeysIn(*other)) {
                report(notices::hashedApart(child.name, reference.columns[i], parent.name, reference.parentColumns[i]));
            } else if (isPlainHash(*one) && spellsOtherwise(*from, *to)) {
                report(notices::hashMayNotJoin(child.name, from->name, parent.name, to->name));
            }
        }
    }

    const Topology& m_topology;
    const Leg& m_leg;
    const Summaries& m_summaries;
    Problems& m_found;
    std::vector<ElementRules> m_rules;
    bool m_hashes = false;
};

} // namespace

void checkMasks(const Topology& topology, const Leg& leg, const Summaries& summaries, Problems& found) {
    MaskChecker(topology, leg, summaries, found).run();
}

} // namespace redoweave::check
