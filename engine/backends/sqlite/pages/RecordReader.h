#pragma once

#include "engine/backends/sqlite/pages/TreePage.h"
#include "engine/model/Lcr.h"

#include <deque>

namespace redoweave::sqlite {

/// Decodes the record that a cell stores, following its overflow pages. Text becomes UTF-8 wherever that loses nothing.
/// Damage throws Error. One thread at a time, since it reuses its buffers.
class RecordReader {
public:
    /// The values last until the next call, and while the cell's page does.
    const Row& read(const DatabaseImage& image, const TreeCell& cell);

private:
    std::string_view whole(const DatabaseImage& image, const TreeCell& cell);

    std::string m_record;
    std::deque<std::string> m_converted;
    Row m_values;
};

} // namespace redoweave::sqlite
