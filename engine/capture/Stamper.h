#pragma once

#include "engine/capture/TableIdentities.h"

#include <unordered_map>

namespace redoweave {

/// Gives each LCR the ancestry that its table has now. The identities must outlive it.
class Stamper final : public ChangeSink {
public:
    explicit Stamper(const TableIdentities& identities) : m_identities(identities) {}

    /// Has what it stamps go to `next`, and returns itself.
    ChangeSink& before(ChangeSink& next) {
        m_next = &next;
        return *this;
    }

    void begin(const TransactionHeader& header) override { m_next->begin(header); }
    void add(const RowChange& change) override;
    /// Only for a copy's definitions. TableIdentities::follow() stamps a change of the schema.
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override;
    void end() override { m_next->end(); }

private:
    const TableIdentities& m_identities;
    ChangeSink* m_next = nullptr;
    std::uint64_t m_generation = 0;
    std::unordered_map<std::uint64_t, TableShape> m_shapes; ///< By the ids of the source's, for that generation.
    RowChange m_change;
};

} // namespace redoweave
