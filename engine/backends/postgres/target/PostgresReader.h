#pragma once

#include "engine/backends/postgres/target/TableSql.h"
#include "engine/spi/TargetReader.h"

namespace redoweave::postgres {

/// The TargetReader for PostgreSQL. It has a connection of its own, which holds one repeatable-read snapshot from
/// construction until release(). One thread at a time may use it.
class PostgresReader final : public TargetReader {
public:
    PostgresReader(const std::string& address, ApplySpec apply, Interrupt interrupt);

    [[nodiscard]] const ApplyState& applyState() const override { return m_applyState; }
    std::vector<TableOwner> ownersOf(const TableShape& table) override;
    Layout layoutOf(const TableShape& table, const std::string& origin) override;
    bool hasColumn(const TableShape& table, const std::string& column) override;
    void scan(const TableShape& table, const std::string& origin, const KeyRange& range,
              const std::function<void(const Row&)>& visit) override;
    std::optional<std::int64_t> keyAfter(const TableShape& table, const std::string& origin, const KeyRange& range,
                                         std::uint64_t rows) override;
    ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index) override;
    bool keepsOthersWaiting() override { return m_someoneWaits(); }
    void release() override;
    StoredRow parsed(const TableShape& table, const std::string& origin, const StoredRow& row) override;

private:
    /// The SQL condition that selects one origin's rows. Absent where the table has no origin column.
    std::optional<std::string> originCondition(const TableShape& table, const std::string& origin);
    TableOwners recordOf(const TableShape& table);
    const TableSql& sqlFor(const TableShape& table, const std::string& origin);

    std::function<bool()> m_someoneWaits;
    Connection m_connection;
    ApplySpec m_apply;
    ApplyState m_applyState;
    std::map<std::pair<std::uint64_t, std::string>, TableSql> m_tables; ///< By shape and origin.
};

} // namespace redoweave::postgres
