#pragma once

#include "engine/database/TargetReader.h"
#include "engine/database/postgres/target/TableSql.h"

namespace redoweave::postgres {

/// Holds one read-only snapshot of a PostgreSQL target.
class PostgresReader final : public TargetReader {
public:
    PostgresReader(const std::string& address, ApplySpec apply, Interrupt interrupt);

    [[nodiscard]] const Ledger& ledger() const override { return m_ledger; }
    std::vector<Filler> fillersOf(const TableShape& table) override;
    Layout layoutOf(const TableShape& table, const std::string& origin) override;
    void scan(const TableShape& table, const std::string& origin,
              const std::function<void(const Row&)>& visit) override;
    StoredRow parsed(const TableShape& table, const std::string& origin, const StoredRow& row) override;

private:
    Fillers recordOf(const TableShape& table);
    const TableSql& sqlFor(const TableShape& table, const std::string& origin);

    Connection m_connection;
    ApplySpec m_apply;
    Ledger m_ledger;
    std::map<std::pair<std::uint64_t, std::string>, TableSql> m_tables; ///< By shape and origin.
};

} // namespace redoweave::postgres
