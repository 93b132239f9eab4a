#pragma once

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Publication.h"
#include "engine/backends/postgres/source/ContinuityCheck.h"
#include "engine/backends/postgres/source/ExportedSnapshot.h"
#include "engine/backends/postgres/source/FormerNames.h"
#include "engine/backends/postgres/source/LogReader.h"

namespace redoweave::postgres {

/// The Source for PostgreSQL, which captures from a logical replication slot. Used by the capture's thread.
///
/// A position is confirmed to the slot only once a committed checkpoint holds it, so after a crash the server still has
/// all that follows the checkpoint. Where ContinuityCheck finds that the server's log does not continue the checkpoint,
/// the constructor throws, unless SourceContext::mayPassGap is set.
class SlotSource final : public Source {
public:
    SlotSource(const std::string& address, TableSelection selection, SourceContext context);

    Mined mine(ChangeSink& sink) override;
    std::string checkpoint() override;
    void committed() override;

    bool beginSnapshot() override;
    Copier exportSnapshot(const Interrupt& checkInterrupt) override;
    std::vector<std::string> copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                  const CopyObserver& observer) override;
    [[nodiscard]] std::vector<SchemaObject> definitions() const override;
    bool peek(const std::string& table, const RowVisitor& visit, std::optional<std::uint64_t> limit) override;
    void keepAlive() override;
    [[nodiscard]] std::string encoding() const override { return "UTF-8"; }
    [[nodiscard]] std::uint64_t mark() const override { return 0; }
    [[nodiscard]] std::map<StreamId, Scn> applied() const override { return m_applied; }

private:
    using Steady = std::chrono::steady_clock;

    /// A stretch of the log to read.
    struct ReadRange {
        Lsn end = 0;
        bool settles = false; ///< The follower's catalog state is the one at exactly `end`.
    };

    std::optional<Lsn> resumePosition(ContinuityCheck& continuity, const std::optional<Checkpoint>& recovered) const;
    void start(CatalogTables known);
    Catalog publish();
    [[nodiscard]] SchemaFollower::CatalogState catalogStateOf(Connection& connection, CatalogTables tables) const;
    void takeSnapshot(ExportedSnapshot::Slot slot, const Interrupt& interrupt);
    ReadRange nextRange(Lsn end);

    SourceContext m_context;
    FormerNames m_names;
    TableSelection m_selection;
    Connection m_control;
    SlotResources m_resources;
    Publication m_publication;
    std::optional<SchemaFollower> m_follower;
    std::optional<LogDecoder> m_decoder;
    std::optional<LogReader> m_log;

    CatalogTables m_catalog; ///< As last read, including the tables that the capture does not take.
    std::string m_version;   ///< catalogVersion() of the last catalog state.
    std::optional<SchemaFollower::CatalogState> m_nextState; ///< Yet to be given to the follower.
    std::optional<ReadRange> m_range;
    std::optional<ExportedSnapshot> m_snapshot;
    std::map<StreamId, Scn> m_applied; ///< How far this node's applies had come in the last snapshot.
    bool m_gap = false;                ///< A gap was passed, which the stream has yet to announce.
    Steady::time_point m_lastPoll;
    Duration m_pollCost{0};

    Checkpoint m_stored;
    std::uint64_t m_storedGeneration = 0;
    std::uint64_t m_storedSent = 0;
    bool m_hasCommitted = false;
    bool m_tablesReplaced = false;
    Steady::time_point m_lastStored;
};

} // namespace redoweave::postgres
