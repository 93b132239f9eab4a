#pragma once

#include "engine/model/Lcr.h"

#include <array>
#include <set>

namespace redoweave {

/// A filter that counts mined changes for reasonToHold() and passes them to `next`, which must outlive it. With
/// `withoutDeletes`, it leaves out deletes and dropped tables. Used by the capture's thread.
class CatchUpSink final : public ChangeSink {
public:
    CatchUpSink(ChangeSink& next, bool withoutDeletes) : m_next(next), m_withoutDeletes(withoutDeletes) {}

    void begin(const TransactionHeader& header) override { m_next.begin(header); }
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override { m_next.add(change); }
    void end() override { m_next.end(); }

    [[nodiscard]] std::uint64_t count(Operation operation) const {
        return m_counts.at(static_cast<std::size_t>(operation));
    }
    [[nodiscard]] bool changesSchema() const { return m_changesSchema; }
    /// The tables that lose rows, values or columns, or are dropped.
    [[nodiscard]] const std::set<std::string>& losingTables() const { return m_losingTables; }

private:
    ChangeSink& m_next;
    bool m_withoutDeletes;
    std::array<std::uint64_t, 4> m_counts{};
    bool m_changesSchema = false;
    std::set<std::string> m_losingTables;
    std::uint64_t m_lastLosingShape = 0; ///< Spares a look-up for each row.
    std::vector<SchemaChange> m_withheldDrops;
};

} // namespace redoweave
