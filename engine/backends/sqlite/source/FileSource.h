#pragma once

#include "engine/backends/sqlite/source/CaptureCheckpoint.h"
#include "engine/backends/sqlite/source/CommitFeed.h"
#include "engine/backends/sqlite/source/Miner.h"
#include "engine/backends/sqlite/source/PastStates.h"
#include "engine/spi/Source.h"

namespace redoweave::sqlite {

/// The Source for a SQLite file: a CommitFeed gives the pages that commits wrote, and a Miner compares them with the
/// Shadow. After a crash it resumes from the checkpoint. If no log has the commits since then, the difference between
/// the file and the shadow is sent as a catch-up. Used by the capture's thread. See docs/sqlite.md.
class FileSource final : public Source {
public:
    FileSource(std::filesystem::path file, FollowingOptions options, SourceContext context);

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
    bool mergeRebuildSteps();
    void mineCommit(const WalCommit& commit, ChangeSink& sink, Mined& mined);
    void mineRewrite(const WalCommit& commit, ChangeSink& sink, Mined& mined);
    bool equalsShadow(const WalCommit& file);
    void mineMerged(const WalCommit& net, bool acrossGap, ChangeSink& sink, Mined& mined);
    [[nodiscard]] bool fileWasReplaced() const;
    void noteFile();

    std::filesystem::path m_file;
    SourceContext m_context;
    bool m_seeded;             ///< The shadow has been filled.
    CaptureCheckpoint m_state; ///< As of the last mined commit, except for the recovery point and digest.
    Shadow m_shadow;
    PastStates m_pastStates{m_context.folder, m_state.pastStates};
    Miner m_miner;
    Encoding m_encoding = Encoding::Utf8;
    Follower::Taken m_taken;
    CommitFeed m_feed;
    /// While the commits that were taken are an unfinished rebuild: how many they are, and since when.
    std::optional<std::pair<std::size_t, Steady::time_point>> m_heldSteps;
};

} // namespace redoweave::sqlite
