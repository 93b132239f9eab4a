#pragma once

#include "engine/model/Lcr.h"

#include <memory>

namespace redoweave {

/// An immutable row that owns the bytes of its values. Copies share the bytes.
class StoredRow {
public:
    StoredRow() = default;
    explicit StoredRow(const Row& row) : StoredRow(bytesOf(row)) {}
    /// Decodes the output of bytesOf(). Throws Error on malformed bytes.
    explicit StoredRow(std::string bytes);

    [[nodiscard]] const Row& values() const { return m_values; }

    static std::string bytesOf(const Row& row);

private:
    std::shared_ptr<const std::string> m_bytes;
    Row m_values;
};

/// A 16-byte hash that identifies a row: of the table's name and the key, or of all values if identifies() is false.
/// The order of the table's columns does not count.
std::string identityOf(const TableShape& table, const Row& row);

} // namespace redoweave
