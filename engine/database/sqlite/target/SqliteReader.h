#pragma once

#include "engine/database/TargetReader.h"

namespace redoweave::sqlite {

/// Holds one read transaction on a SQLite target.
class SqliteReader final : public TargetReader {
public:
    SqliteReader(const std::filesystem::path& file, ApplySpec apply);

    [[nodiscard]] const Ledger& ledger() const override { return m_ledger; }
    std::vector<Filler> fillersOf(const TableShape& table) override;
    Layout layoutOf(const TableShape& table, const std::string& origin) override;
    void scan(const TableShape& table, const std::string& origin,
              const std::function<void(const Row&)>& visit) override;
    StoredRow parsed(const TableShape& /*table*/, const std::string& /*origin*/, const StoredRow& row) override {
        return row;
    }

private:
    sql::Database m_database;
    ApplySpec m_apply;
    Ledger m_ledger;
};

} // namespace redoweave::sqlite
