#pragma once

#include "engine/database/LcrSpool.h"
#include "engine/database/sqlite/source/JournalReader.h"
#include "engine/database/sqlite/source/RowStates.h"

#include <set>

namespace redoweave::sqlite {

/// Takes the one net transaction of a catch-up on a node where applies wrote too, and passes on the application's part
/// of it. Where applied changes are captured, those go between, as the transactions that they were.
class Untangler final : public ChangeSink {
public:
    /// `journal` must be complete. All of these must outlive it.
    Untangler(JournalReader& journal, const Image& image, const Schema& schema, bool withApplied,
              const std::filesystem::path& folder, ChangeSink& next);

    void begin(const TransactionHeader& header) override { m_own = header; }
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override { m_counters.push_back(change); }
    void end() override;

private:
    /// A table that an apply created, perhaps after dropping one of that name.
    struct Fresh {
        const SchemaObject* asLeft = nullptr;
        const TransactionHeader* provenance = nullptr;
    };

    void prepare();
    [[nodiscard]] const TransactionHeader* authorOf(const SchemaChange& net) const;
    [[nodiscard]] bool isFresh(const std::optional<SchemaObject>& object) const;
    void passSchema(bool tables);
    void passFreshTables();
    void passRows();
    /// Whether changes from there go on. If so, a transaction of theirs is open.
    bool enter(const TransactionHeader* author);

    JournalReader& m_journal;
    const Image& m_image;
    const Schema& m_schema;
    bool m_withApplied;
    ChangeSink& m_next;
    TransactionHeader m_own;
    const TransactionHeader* m_open = nullptr;
    bool m_prepared = false;
    std::vector<SchemaChange> m_net;
    std::vector<CounterChange> m_counters;
    std::map<std::string, Fresh> m_fresh;
    std::set<std::string> m_touched;
    RowStates m_states;
    LcrSpool m_untouched; ///< Net changes to rows that no apply touched.
    LcrSpool m_freeing;   ///< Those among them that are deletes, and may have freed a unique value for an apply.
    LcrSpool m_applied;
};

} // namespace redoweave::sqlite
