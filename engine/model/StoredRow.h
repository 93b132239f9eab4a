#pragma once

#include "engine/model/Lcr.h"

#include <memory>

namespace redoweave {

/// A row that owns the bytes of its values. Copies share them.
class StoredRow {
public:
    StoredRow() = default;
    explicit StoredRow(const Row& row) : StoredRow(bytesOf(row)) {}
    /// Takes what bytesOf() gave. Throws Error for anything else.
    explicit StoredRow(std::string bytes);

    [[nodiscard]] const Row& values() const { return m_values; }

    static std::string bytesOf(const Row& row);

private:
    std::shared_ptr<const std::string> m_bytes;
    Row m_values;
};

/// Sixteen bytes that stand for a row of a table: for its key, or for all its values where that does not identify it.
/// The order of the table's columns does not count.
std::string identityOf(const TableShape& table, const Row& row);

} // namespace redoweave
