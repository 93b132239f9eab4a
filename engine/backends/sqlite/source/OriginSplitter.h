#pragma once

#include "engine/backends/sqlite/source/JournalReader.h"
#include "engine/backends/sqlite/source/RowStates.h"
#include "engine/spi/LcrSpool.h"

#include <set>

namespace redoweave::sqlite {

/// A sink that splits the one net transaction of a catch-up, on a node where applies wrote too, into the application's
/// changes and the applies'. It passes on the former. With `withApplied` the latter go between them, as the
/// transactions that they were. All is held back until end(), the rows on disk. Used once, by the capture's thread.
class OriginSplitter final : public ChangeSink {
public:
    /// `journal` must be complete. The journal, image, schema and sink must outlive the splitter.
    OriginSplitter(const JournalReader& journal, const DatabaseImage& image, const Schema& schema, bool withApplied,
                   const std::filesystem::path& folder, ChangeSink& next);

    void begin(const TransactionHeader& header) override { m_own = header; }
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override { m_net.push_back(change); }
    void add(const CounterChange& change) override { m_counters.push_back(change); }
    void end() override;

private:
    void prepare();
    [[nodiscard]] const TransactionHeader* authorOf(const SchemaChange& net) const;
    void passSchema(bool tables);
    void passFreshTables();
    void passRows();
    /// Returns whether this author's changes are passed on, and if so opens a transaction for them.
    bool enter(const TransactionHeader* author);

    const JournalReader& m_journal;
    const DatabaseImage& m_image;
    const Schema& m_schema;
    bool m_withApplied;
    ChangeSink& m_next;
    TransactionHeader m_own;
    const TransactionHeader* m_open = nullptr;
    bool m_prepared = false;
    std::vector<SchemaChange> m_net;
    std::vector<CounterChange> m_counters;
    std::map<std::string, JournalReader::Creation> m_fresh = m_journal.creations(); ///< Those that still exist.
    std::set<std::string> m_touched;
    RowStates m_states;
    LcrSpool m_untouched; ///< Net changes to rows that no apply touched.
    LcrSpool m_freeing;   ///< The deletes among those, which may have freed a unique value for an apply.
    LcrSpool m_applied;
};

} // namespace redoweave::sqlite
