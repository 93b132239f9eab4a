#include "engine/rules/RuleChain.h"

namespace redoweave {

RuleChain::RuleChain(const std::vector<ElementRules>& route, const std::string& origin) {
    for (auto rules = route.rbegin(); rules != route.rend(); ++rules) {
        m_start = &m_filters.emplace_back(*rules, origin).before(*m_start);
    }
    m_start->begin({.copied = true});
}

std::vector<SchemaObject> RuleChain::outcomesOf(const SchemaObject& object) {
    m_end.objects.clear();
    m_start->add(SchemaChange{std::nullopt, object});
    return std::move(m_end.objects);
}

void RuleChain::pass(const RowChange& change, const std::function<void(const RowChange&)>& visit) {
    m_end.onRow = std::cref(visit);
    m_start->add(change);
}

} // namespace redoweave
