#include "engine/capture/CatchUpSink.h"

#include <algorithm>

namespace redoweave {

void CatchUpSink::add(const RowChange& change) {
    if (!m_withoutDeletes || change.operation != Operation::Delete) {
        if (change.operation != Operation::Update || change.before != change.after) { // Not just a new rowid.
            ++m_counts.at(static_cast<std::size_t>(change.operation));
            if (change.operation != Operation::Insert && change.table->id() != m_lastLosingShape) {
                m_lastLosingShape = change.table->id();
                m_losingTables.insert(change.table->name());
            }
        }
        m_next.add(change);
    }
}

void CatchUpSink::add(const SchemaChange& change) {
    if (change.restamped || change.superseded) { // Neither loses a row.
        m_next.add(change);
        return;
    }
    m_changesSchema = true;
    if (change.before && change.before->type == ObjectType::Table) {
        const auto added = std::ranges::count_if(change.columnSources, [](const auto& source) { return !source; });
        if (std::ssize(change.columnSources) - added < std::ssize(change.before->columns)) {
            m_losingTables.insert(change.before->name);
        }
    }
    if (m_withoutDeletes && !change.after && change.before->type == ObjectType::Table) {
        m_withheldDrops.push_back(change);
        return;
    }
    for (const SchemaChange& drop : m_withheldDrops) { // A table that another has replaced has to make way.
        if (change.after && change.after->name == drop.before->name) {
            m_next.add(drop);
        }
    }
    m_next.add(change);
}

} // namespace redoweave
