#pragma once

#include "engine/database/postgres/Catalog.h"
#include "engine/database/postgres/Publication.h"
#include "engine/database/postgres/source/FormerNames.h"
#include "engine/database/postgres/source/History.h"
#include "engine/database/postgres/source/LogReader.h"
#include "engine/database/postgres/source/Snapshot.h"

namespace redoweave::postgres {

/// Captures from a logical replication slot.
///
/// The slot is told of a position only once a checkpoint holds it. Where History finds that the server's log does not
/// continue the checkpoint, the source refuses to open unless it may pass the gap.
class SlotSource final : public Source {
public:
    SlotSource(const std::string& address, Selection selection, SourceContext context);

    Mined mine(ChangeSink& sink) override;
    std::string checkpoint() override;
    void committed() override;

    bool freeze() override;
    Copier freezeApart(const Interrupt& checkInterrupt) override;
    std::vector<std::string> copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                  const CopyObserver& observer) override;
    [[nodiscard]] std::vector<SchemaObject> definitions() const override;
    bool peek(const std::string& table, std::uint64_t limit, const RowVisitor& visit) override;
    [[nodiscard]] std::string encoding() const override { return "UTF-8"; }
    [[nodiscard]] std::uint64_t mark() const override { return 0; }
    [[nodiscard]] std::map<StreamId, Scn> applied() const override { return m_applied; }

private:
    using Steady = std::chrono::steady_clock;

    /// A stretch of the log to read.
    struct Look {
        Lsn end = 0;
        bool settles = false; ///< The horizon is the catalog at just that position.
    };

    std::optional<Lsn> resumePosition(History& history, const std::optional<Checkpoint>& recovered) const;
    void start(Tables known);
    Catalog publish();
    [[nodiscard]] Follower::Horizon horizonOf(Connection& connection, Tables tables) const;
    void takeSnapshot(Snapshot::Slot slot, const Interrupt& interrupt);
    Look look(Lsn end);

    SourceContext m_context;
    FormerNames m_names;
    Selection m_selection;
    Connection m_control;
    Footprint m_footprint;
    Publication m_publication;
    std::optional<Follower> m_follower;
    std::optional<Decoder> m_decoder;
    std::optional<LogReader> m_log;

    Tables m_catalog;      ///< As it was last read. The tables that the capture does not take are among them.
    std::string m_version; ///< Of the catalog, as the last horizon has it.
    std::optional<Follower::Horizon> m_horizon; ///< Yet to be shown to the follower.
    std::optional<Look> m_look;
    std::optional<Snapshot> m_snapshot;
    std::map<StreamId, Scn> m_applied; ///< In that snapshot.
    bool m_gap = false;                ///< Yet to be announced.
    Steady::time_point m_lastLook;
    Duration m_lookCost{0};

    Checkpoint m_stored;
    std::uint64_t m_storedGeneration = 0;
    std::uint64_t m_storedSent = 0;
    bool m_hasCommitted = false;
    bool m_tablesReplaced = false;
    Steady::time_point m_lastStored;
};

} // namespace redoweave::postgres
