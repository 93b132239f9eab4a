#pragma once

#include "engine/backends/sqlite/pages/PageMap.h"
#include "engine/backends/sqlite/source/RowReader.h"
#include "engine/base/Bytes.h"

namespace redoweave::sqlite {

/// Matches the old and new rows of one table's changed pages, and reports the inserts, updates and deletes. Rows that
/// only moved, in a split, a merge or a VACUUM, cancel out. Rows are matched by key, since SQLite renumbers rowids.
/// Used by the capture's thread, after PageMap::follow() and within that commit. All that it refers to must outlive it.
class RowDiff {
public:
    struct Table {
        const TableShape& shape;
        const std::vector<RecordField>& oldFields; ///< Read an old record into the new shape.
        const std::vector<RecordField>& newFields;
        bool withoutRowid = false;
        bool keyIsRowid = false;
        bool trustBytes = true;        ///< Whether equal records are equal rows.
        bool rowidsReferenced = false; ///< If set, a row that only gets another rowid is an update.
        bool wasWithoutRowid = withoutRowid;
        bool keyRetyped = false; ///< If set, a whole number and its digits as text are the same key.
    };

    /// How many rows are matched at once. A larger change takes several passes, which bounds memory.
    static constexpr std::uint64_t rowsPerPass = 1U << 20U;

    RowDiff(const Table& table, const DatabaseImage& before, const DatabaseImage& after, const PageMap& map,
            ChangeSink& sink);

    void run(TreeChange change, std::uint64_t passSize = rowsPerPass);

private:
    struct Candidate;
    class Cursor;

    [[nodiscard]] bool bothHaveRowids() const { return !m_table.withoutRowid && !m_table.wasWithoutRowid; }
    [[nodiscard]] bool same(const TreeCell& before, const TreeCell& after) const;
    void trimEqualEnds(TreeChange& change) const;
    void forEachUnequal(const TreeChange& change, const auto& visit);
    Candidate candidateOf(RowReader& reader, const Cursor& cursor);
    bool staysInPlace(const Cursor* old, const Cursor* now);
    void matchByIdentity(const TreeChange& change, std::uint64_t pass, std::uint64_t passes, bool skipInPlace);
    void report(const TreeCell* before, const TreeCell* after);

    Table m_table;
    RowReader m_before;
    RowReader m_after;
    const PageMap& m_map;
    ChangeSink& m_sink;
    RowChange m_change;
    ByteWriter m_identity;
};

} // namespace redoweave::sqlite
