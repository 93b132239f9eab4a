#pragma once

#include "engine/capture/CopyDetector.h"
#include "engine/capture/Stamper.h"
#include "engine/database/KnownTables.h"

#include <utility>

namespace redoweave {

/// Stands between a source and the capture's rules. It follows the source's schema changes in the identities, looks for
/// hidden values in the first rows of new tables and columns, and stamps each LCR with its table's ancestry.
///
/// Those first rows are held back until they have been searched, so no row reaches a rule ahead of what is known of it.
class SchemaTracker final : public ChangeSink {
public:
    /// The source and the identities must outlive it.
    SchemaTracker(Source& source, TableIdentities& identities) : m_source(source), m_identities(identities) {}

    enum class Input { Changes, Copy };
    /// Has what it tracks go to `next`, and returns itself.
    ChangeSink& before(ChangeSink& next, Input input);

    /// Takes stock under these rules, between transactions. Returns the changes by which the stream takes back a
    /// virtual table that they make too revealing.
    std::vector<SchemaChange> adopt(std::shared_ptr<const Protection> protection);

    /// For a new stream: the scratch tables that the source has already count as copies too.
    void noteScratchTables();

    /// For the protecting rules that have stopped matching.
    [[nodiscard]] const std::vector<Notice>& alerts() const { return m_alerts; }
    std::vector<Notice> takeRemarks() { return std::exchange(m_remarks, {}); }
    [[nodiscard]] KnownTables knownTables() const;
    /// Grows whenever those may have changed.
    [[nodiscard]] std::uint64_t generation() const { return m_identities.generation() + m_reviews; }

    void begin(const TransactionHeader& header) override { m_next->begin(header); }
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override;
    void end() override;

private:
    struct HeldRow {
        RowChange change; ///< Without its shape and values.
        Sample::Change values;
    };

    [[nodiscard]] std::vector<SchemaObject> stampedDefinitions() const;
    [[nodiscard]] std::vector<Original> originals() const;
    void readDefinitions();
    void noteDepartures();
    void noteBorrowingsOf(const SchemaChange& creation);
    [[nodiscard]] bool isWorthSearching(const RowChange& change) const;
    void releaseHeldRows();
    void search(Sample sample);
    std::vector<SchemaChange> reviewIndexes();
    void sendReviewedIndexes();
    void displaceFormerBearers(const SchemaObject& heir);
    void reviewGuards();

    Source& m_source;
    TableIdentities& m_identities;
    std::shared_ptr<const Protection> m_protection = std::make_shared<Protection>();
    Stamper m_stamper{m_identities};
    ChangeSink* m_next = nullptr;
    Input m_input = Input::Changes;

    std::vector<SchemaObject> m_definitions;                  ///< Empty where no rule protects anything.
    std::set<std::pair<ObjectType, std::string>> m_described; ///< The objects that the stream has told of.
    bool m_indexesStale = false;
    std::vector<Notice> m_alerts;
    std::vector<Notice> m_remarks;
    std::uint64_t m_reviews = 0;

    /// A server sends each schema change alone, so a table that it has dropped stays an original until the next look.
    std::vector<Original> m_departed;
    std::vector<Original> m_vanished; ///< Likewise, with what was hidden and can no longer be searched.

    // Of the open transaction.
    std::optional<std::vector<Original>> m_originalsBefore; ///< Set by its first schema change.
    std::vector<SchemaObject> m_renamedAway;
    std::set<std::string> m_rebuilt;
    std::map<std::string, std::set<std::size_t>> m_searched; ///< By table, the columns that its samples had values in.
    TableShape m_heldShape;
    std::vector<HeldRow> m_held;
};

} // namespace redoweave
