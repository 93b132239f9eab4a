#pragma once

#include "engine/capture/TableIdentities.h"

#include <unordered_map>

namespace redoweave {

/// A filter that gives each LCR its table's present ancestry. The identities must outlive it. Not thread-safe.
class AncestryStamper final : public ChangeSink {
public:
    explicit AncestryStamper(const TableIdentities& identities) : m_identities(identities) {}

    /// Directs the output to `next`, and returns this stamper as the sink to write to.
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
    std::unordered_map<std::uint64_t, TableShape> m_shapes; ///< By the source shape's id, as of m_generation.
    RowChange m_change;
};

} // namespace redoweave
