#pragma once

#include "engine/database/Ledger.h"
#include "engine/database/sqlite/pages/PageMap.h"
#include "engine/database/sqlite/schema/Schema.h"

namespace redoweave::sqlite {

/// What the `_redoweave` tables of a source say at the last mined commit. A record that cannot be read says nothing: it
/// is for the apply to complain of it.
class OwnTables {
public:
    /// Reads one of them again. A root of 0 means that it is not there.
    void read(OwnTable table, const Image& image, PageNumber root);

    [[nodiscard]] std::uint64_t mark() const { return m_mark; }
    [[nodiscard]] const Stamp& stamp() const { return m_stamp; }
    /// How far these captures' streams have come here.
    [[nodiscard]] std::map<StreamId, Scn> seen(const std::set<std::string>& captures) const;
    /// The same for all the streams of which nothing is missing: no copy is due, and no error is queued.
    [[nodiscard]] std::map<StreamId, Scn> whole() const;

private:
    std::uint64_t m_mark = 0;
    Stamp m_stamp;
    std::vector<Progress> m_progress;
    std::set<StreamId> m_failing;
};

/// The tag of a commit that wrote to the tag table: the text of the last row that it added or changed.
std::string tagIn(const TreeChange& change, const Image& before, const Image& after);

} // namespace redoweave::sqlite
