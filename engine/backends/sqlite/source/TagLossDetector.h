#pragma once

#include "engine/backends/sqlite/pages/PageMap.h"
#include "engine/backends/sqlite/pages/Shadow.h"
#include "engine/backends/sqlite/schema/Schema.h"

namespace redoweave::sqlite {

/// Works out whether a gap may have held a tagged transaction, from the traces that tags leave in their table's pages.
/// Construct it before the gap is mined, and ask mayHideTag() afterwards.
class TagLossDetector {
public:
    /// `before`, `schema` and `map` are as they were before the gap, whose net pages are `net`.
    TagLossDetector(const DatabaseImage& before, const Schema& schema, const PageMap& map, const WalCommit& net);

    /// `deletes` says whether the gap deleted rows. Where the application `reusesTagRows`, any gap may hide a tag.
    [[nodiscard]] bool mayHideTag(const DatabaseImage& after, const Schema& schema, bool deletes,
                                  bool reusesTagRows) const;

    /// How many rows the tag table has in the shadow, if `commit` writes that table and it is a single page.
    static std::optional<std::uint32_t> rowsIfWritten(Shadow& shadow, const Schema& schema, const WalCommit& commit);

private:
    struct TagTableState {
        bool exists = false;
        std::uint64_t rows = 0;
        bool keyed = false;     ///< The table has a key, so a REPLACE can write its last row again, as it was.
        std::uint64_t hash = 0; ///< Of its pages. 0 where they have neither rows nor the remains of any.

        TagTableState(const DatabaseImage& image, const Schema& schema);
    };

    TagTableState m_before;
    /// The application's deletes leave their bytes behind, as without secure_delete. So would a tag that came and went.
    bool m_deletesLeaveRemains = false;
};

} // namespace redoweave::sqlite
