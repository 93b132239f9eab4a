#pragma once

#include "engine/backends/sqlite/pages/RecordReader.h"
#include "engine/backends/sqlite/schema/TableLayout.h"

namespace redoweave::sqlite {

/// Turns a table's cells into the rows that SQL sees, with the rowid column, whole reals and added columns filled in.
/// The image and the fields must outlive it. One thread at a time, since it reuses its buffers.
class RowReader {
public:
    RowReader(const DatabaseImage& image, const std::vector<RecordField>& fields) : m_image(image), m_fields(fields) {}

    /// The values last until the next call, and while the cell's page does.
    void read(const TreeCell& cell, Row& row) {
        const Row& stored = m_records.read(m_image, cell);
        row.resize(m_fields.size());
        for (std::size_t i = 0; i < m_fields.size(); ++i) {
            const RecordField& field = m_fields[i];
            row[i] = field.position < stored.size() ? stored[field.position] : field.fallbackValue();
            if (field.isRowid) {
                row[i] = Value::ofInteger(cell.rowid);
            } else if (field.isReal && row[i].type == ValueType::Integer) {
                row[i] = Value::ofReal(static_cast<double>(row[i].integer));
            }
        }
    }

    [[nodiscard]] const DatabaseImage& image() const { return m_image; }

private:
    const DatabaseImage& m_image;
    const std::vector<RecordField>& m_fields;
    RecordReader m_records;
};

} // namespace redoweave::sqlite
