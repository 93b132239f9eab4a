#include "engine/capture/AncestryStamper.h"

#include <utility>

namespace redoweave {

void AncestryStamper::add(const RowChange& change) {
    const Ancestry* ancestry = m_identities.ancestryOf(change.table->name());
    if (ancestry == nullptr && change.table->traits().ancestry.empty()) {
        m_next->add(change);
        return;
    }
    if (std::exchange(m_generation, m_identities.generation()) != m_identities.generation()) {
        m_shapes.clear();
    }
    const auto [shape, isNew] = m_shapes.try_emplace(change.table->id());
    if (isNew) {
        shape->second = change.table->withAncestry(ancestry != nullptr ? *ancestry : Ancestry());
    }
    m_change = change;
    m_change.table = &shape->second;
    m_next->add(m_change);
}

void AncestryStamper::add(const SchemaChange& change) {
    SchemaChange stamped = change;
    stamped.after = m_identities.stamped(change.after.value());
    m_next->add(stamped);
}

void AncestryStamper::add(const CounterChange& change) {
    CounterChange stamped = change;
    if (const Ancestry* ancestry = m_identities.ancestryOf(change.table)) {
        stamped.formerNames = ancestry->formerNames;
    }
    m_next->add(stamped);
}

} // namespace redoweave
