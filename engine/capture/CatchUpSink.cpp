#include "engine/capture/CatchUpSink.h"

namespace redoweave {

void CatchUpSink::add(const RowChange& change) {
    if (!m_withoutDeletes || change.operation != Operation::Delete) {
        ++m_counts.at(static_cast<std::size_t>(change.operation));
        m_next.add(change);
    }
}

void CatchUpSink::add(const SchemaChange& change) {
    if (m_withoutDeletes && !change.after && change.before->type == ObjectType::Table) {
        m_withheldDrops.push_back(change);
        return;
    }
    for (const SchemaChange& drop : m_withheldDrops) { // A table that was rebuilt has to make way.
        if (change.after && change.after->name == drop.before->name) {
            m_next.add(drop);
        }
    }
    m_next.add(change);
}

} // namespace redoweave
