#pragma once

#include "engine/spi/TargetReader.h"

namespace redoweave::sqlite {

class TableSql;

/// The TargetReader for a SQLite file. It holds one read transaction from construction until release(), so that all
/// scans and the apply's state are of one snapshot. With a rollback journal that blocks writers. One thread at a time.
class SqliteReader final : public TargetReader {
public:
    SqliteReader(const std::filesystem::path& file, ApplySpec apply);

    [[nodiscard]] const ApplyState& applyState() const override { return m_applyState; }
    std::vector<TableOwner> ownersOf(const TableShape& table) override;
    Layout layoutOf(const TableShape& table, const std::string& origin) override;
    bool hasColumn(const TableShape& table, const std::string& column) override;
    void scan(const TableShape& table, const std::string& origin, const KeyRange& range,
              const std::function<void(const Row&)>& visit) override;
    std::optional<std::int64_t> keyAfter(const TableShape& table, const std::string& origin, const KeyRange& range,
                                         std::uint64_t rows) override;
    ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index) override;
    bool keepsOthersWaiting() override;
    void release() override { m_database.execute("COMMIT"); }
    StoredRow parsed(const TableShape& /*table*/, const std::string& /*origin*/, const StoredRow& row) override {
        return row;
    }

private:
    /// An SQL condition for the rows of one origin, whose name is parameter 1.
    [[nodiscard]] std::string originCondition(const TableShape& table, const TableSql& sql) const;

    sql::Database m_database;
    ApplySpec m_apply;
    ApplyState m_applyState;
    bool m_locksWriters = false;
};

} // namespace redoweave::sqlite
