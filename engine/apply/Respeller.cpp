#include "engine/apply/Respeller.h"

#include "engine/spi/ValueSpelling.h"

namespace redoweave {

const RowChange& Respeller::respelt(const RowChange& change) {
    const TableShape& table = *change.table;
    if (m_types.empty() || !table.isNative()) {
        return change;
    }
    const auto [entry, isNew] = m_spellings.try_emplace(table.id());
    for (std::size_t i = 0; isNew && i < table.columns().size(); ++i) {
        const std::string* chosen = columnTypeOf(m_types, table.name(), table.columns()[i]);
        if (std::string spelling = chosen != nullptr ? SpeltType(*chosen).spelling : ""; !spelling.empty()) {
            entry->second.emplace_back(i, std::move(spelling));
        }
    }
    if (entry->second.empty()) {
        return change;
    }
    m_change = change;
    m_bytes.resize(2 * entry->second.size());
    auto bytes = m_bytes.begin();
    for (const auto& [column, spelling] : entry->second) {
        for (Row* row : {&m_change.before, &m_change.after}) {
            if (!row->empty()) {
                (*row)[column] = redoweave::respelt(spelling, (*row)[column], *bytes++);
            }
        }
    }
    return m_change;
}

} // namespace redoweave
