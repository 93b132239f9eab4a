#pragma once

#include "engine/capture/AncestryStamper.h"
#include "engine/capture/HiddenValueScanner.h"
#include "engine/spi/KnownTables.h"

#include <utility>

namespace redoweave {

/// A filter between a source and the capture's rules. It records schema changes in the TableIdentities, searches new
/// tables and columns for hidden values, and stamps each LCR with its table's ancestry.
///
/// Their first rows, and any later ones in which the HiddenValueScanner finds something, are held back until they have
/// been searched, so no row reaches a rule before its borrowings are known. Used by the capture's thread. Call before()
/// ahead of each mine() or copy().
class SchemaTracker final : public ChangeSink {
public:
    /// The arguments must outlive it.
    SchemaTracker(Source& source, TableIdentities& identities, HiddenValueHistory& history, const Clock& clock)
        : m_source(source), m_identities(identities), m_history(history), m_clock(clock) {}

    enum class Input { Changes, Copy };
    /// Directs the output to `next`, and returns this tracker as the sink to write to.
    ChangeSink& before(ChangeSink& next, Input input);

    /// Switches to new rules; call it between transactions. Returns the schema changes that withdraw from the stream
    /// any virtual table which would reveal what the rules now hide.
    std::vector<SchemaChange> adopt(std::shared_ptr<const DownstreamRules> downstream);

    /// For a new stream: the scratch tables that the source has already count as copies too.
    void noteScratchTables();

    /// Call it when the capture has reached the log's end. No scan ends sooner, so downtime lets no row slip past one.
    void caughtUp();

    /// One alert for each protecting rule that has stopped matching.
    [[nodiscard]] const std::vector<Notice>& alerts() const { return m_alerts; }
    std::vector<Notice> takeRemarks() { return std::exchange(m_remarks, {}); }
    [[nodiscard]] KnownTables knownTables() const;
    /// Grows whenever knownTables() may have changed.
    [[nodiscard]] std::uint64_t generation() const { return m_identities.generation() + m_reviews; }

    void begin(const TransactionHeader& header) override { m_next->begin(header); }
    void add(const RowChange& change) override;
    void add(const SchemaChange& change) override;
    void add(const CounterChange& change) override;
    void end() override;

private:
    struct HeldRow {
        RowChange change; ///< Without its shape and values.
        ChangeSample::Change values;
    };

    [[nodiscard]] std::vector<SchemaObject> stampedDefinitions() const;
    [[nodiscard]] std::vector<ProtectedTable> originals() const;
    void readDefinitions();
    void noteDepartures();
    void noteBorrowingsOf(const SchemaChange& creation);
    [[nodiscard]] SchemaObject definitionOf(const TableShape& shape) const;
    [[nodiscard]] bool isWorthSearching(const RowChange& change);
    [[nodiscard]] std::vector<ProtectedTable> originalsSinceBegin() const;
    HiddenValueScanner& scanner();
    void releaseHeldRows();
    void search(ChangeSample sample);
    std::vector<SchemaChange> reviewIndexes();
    void sendReviewedIndexes();
    void releaseFormerName(const SchemaObject& heir);
    void reviewGuards();

    Source& m_source;
    TableIdentities& m_identities;
    HiddenValueHistory& m_history;
    const Clock& m_clock;
    std::shared_ptr<const DownstreamRules> m_downstream = std::make_shared<DownstreamRules>();
    AncestryStamper m_stamper{m_identities};
    ChangeSink* m_next = nullptr;
    Input m_input = Input::Changes;

    std::vector<SchemaObject> m_definitions;                  ///< Empty if no rule protects anything.
    std::set<std::pair<ObjectType, std::string>> m_described; ///< The objects whose definitions the stream has carried.
    bool m_indexesStale = false;
    std::vector<Notice> m_alerts;
    std::vector<Notice> m_remarks;
    std::uint64_t m_reviews = 0;
    std::optional<HiddenValueScanner> m_scanner; ///< Made when a scan first needs it, and anew after a schema change.
    std::map<std::uint64_t, DownstreamRules::Hidden> m_hiddenByShape;
    bool m_historyStale = false;

    /// A server sends each schema change alone, so a table that it has dropped stays an original until the next look.
    std::vector<ProtectedTable> m_departed;
    std::vector<ProtectedTable> m_vanished; ///< Likewise, tables whose hidden values are gone and cannot be searched.

    // Of the open transaction.
    std::optional<std::vector<ProtectedTable>> m_originalsBefore; ///< Set by the first schema change.
    std::vector<SchemaObject> m_renamedAway;
    std::set<std::string> m_rebuilt;
    std::map<std::string, std::set<std::size_t>> m_searched; ///< By table, the columns that its samples had values in.
    TableShape m_heldShape;
    std::vector<HeldRow> m_held;
};

} // namespace redoweave
