#pragma once

#include "engine/backends/sqlite/log/WalTailer.h"
#include "engine/backends/sqlite/source/CaptureCheckpoint.h"
#include "engine/backends/sqlite/source/Miner.h"
#include "engine/backends/sqlite/source/PastStates.h"
#include "engine/spi/Source.h"

namespace redoweave::sqlite {

/// The Source for a SQLite file: a WalTailer copies commits out of the write-ahead log, and a Miner compares them with
/// the Shadow. After a crash it resumes from the checkpoint. If commits have left the log meanwhile, it compares the
/// whole file with the shadow and sends the difference as a catch-up. Used by the capture's thread. See docs/sqlite.md.
class WalSource final : public Source {
public:
    WalSource(std::filesystem::path file, bool switchToWal, SourceContext context);

    Mined mine(ChangeSink& sink) override;
    std::string checkpoint() override;
    void committed() override { m_shadow.apply(); }
    Copier minedSnapshot() override;
    std::vector<std::string> copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                  const CopyObserver& observer) override;
    [[nodiscard]] std::vector<SchemaObject> definitions() const override;
    bool peek(const std::string& table, const RowVisitor& visit, std::optional<std::uint64_t> limit) override;
    [[nodiscard]] std::string encoding() const override;
    [[nodiscard]] std::uint64_t mark() const override { return m_miner.own().mark(); }
    [[nodiscard]] std::map<StreamId, Scn> applied() const override { return m_miner.own().completeStreams(); }

private:
    void attach(bool mayResume);
    bool mergeRebuildSteps();
    void mineCommit(const WalCommit& commit, ChangeSink& sink, Mined& mined);
    void mineRewrite(const WalCommit& commit, ChangeSink& sink, Mined& mined);
    bool equalsShadow(const WalCommit& file);
    Mined catchUp(WalCommit net, ChangeSink& sink);
    [[nodiscard]] bool fileWasReplaced() const;
    void noteFile();
    WalCommit scanFile();

    std::filesystem::path m_file;
    bool m_switchToWal;
    SourceContext m_context;
    bool m_seeded;             ///< The shadow has been filled.
    CaptureCheckpoint m_state; ///< As of the last mined commit, except for the recovery point and digest.
    Shadow m_shadow;
    PastStates m_pastStates{m_context.folder, m_state.pastStates};
    Miner m_miner;
    Encoding m_encoding = Encoding::Utf8;
    std::optional<WalTailer> m_tailer;
    bool m_gap = false; ///< The tailer does not continue from the last mined commit.
    WalTailer::Taken m_taken;
    /// While the commits that were taken are an unfinished rebuild: how many they are, and since when.
    std::optional<std::pair<std::size_t, Steady::time_point>> m_heldSteps;
};

} // namespace redoweave::sqlite
