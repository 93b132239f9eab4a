#pragma once

#include "engine/backends/sqlite/pages/PageMap.h"
#include "engine/backends/sqlite/schema/Schema.h"
#include "engine/spi/ApplyStateCodec.h"

namespace redoweave::sqlite {

/// Caches what a source's `_redoweave` tables hold at the last mined commit: the mark and stamp of the last applied
/// transaction, and each stream's progress and errors. An unreadable record is ignored, and left for the apply to
/// report. Used by the capture's thread.
class OwnTables {
public:
    /// Reads one of the tables again. A root of 0 means that the table does not exist.
    void read(OwnTable table, const DatabaseImage& image, PageNumber root);

    [[nodiscard]] std::uint64_t mark() const { return m_mark; }
    [[nodiscard]] const ApplyStamp& stamp() const { return m_stamp; }
    /// The SCN that has been applied here of each of these captures' streams.
    [[nodiscard]] std::map<StreamId, Scn> appliedScns(const std::set<std::string>& captures) const;
    /// The applied SCN of each stream of which nothing is missing: no copy is due, and no error is queued.
    [[nodiscard]] std::map<StreamId, Scn> completeStreams() const;

private:
    std::uint64_t m_mark = 0;
    ApplyStamp m_stamp;
    std::vector<Progress> m_progress;
    std::set<StreamId> m_failing;
};

/// The tag of a commit that wrote to the tag table: the text of the last row that it added or changed.
std::string tagIn(const TreeChange& change, const DatabaseImage& before, const DatabaseImage& after);

} // namespace redoweave::sqlite
