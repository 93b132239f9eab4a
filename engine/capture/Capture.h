#pragma once

#include "engine/capture/CatchUpPolicy.h"
#include "engine/capture/TrackedSource.h"
#include "engine/queue/OriginLane.h"
#include "engine/queue/Stage.h"
#include "engine/rules/RuleFilter.h"

namespace redoweave {

/// All that a capture needs to know of the topology.
struct CapturePlan {
    CaptureSpec spec;
    ElementRules rules;
    AppliedChanges appliedChanges;
    /// Where its node has an apply: the applies for which a new stream begins with a copy. Taken before anything is
    /// applied here, that copy holds no other origin's rows.
    std::set<std::string> firstCopyFor;
    std::filesystem::path folder; ///< For its state.
    bool holdsLog = false;        ///< Its database keeps the log for it, however long it stands still.
    std::vector<Rule> tagRules;   ///< Those downstream that test a tag.

    bool operator==(const CapturePlan&) const = default;
};

/// Mines a source into its lane, and answers the requests for copies that come up the way back.
class Capture final : public Stage {
public:
    Capture(CapturePlan plan, bool enabled, SourceFactory openSource, OriginLane& lane, EventLog& events);

    [[nodiscard]] CaptureStatus status() const;
    [[nodiscard]] OriginLane& lane() const { return m_lane; }

    /// Tells it of the rules downstream, which change without restarting it.
    void protect(Protection protection);

    /// Lets a held catch-up go, or a capture that has lost its slot go on. Throws Error if there is none.
    void resume(bool withoutDeletes);

    /// What another thread wants to read of the source.
    struct Loan {
        bool looks = false;   ///< The state must hold all that has been committed.
        ChangeSink& unqueued; ///< Gets what the state holds beyond the lane, where the capture is not mining.
        std::function<void()> checkInterrupt;
        /// Is given the state, and the SCN that the lane has then. Null for a look alone.
        std::function<void(const Source::Copier&, Scn)> read;
        bool background = false; ///< Nobody waits for it, so it fails where the capture is not mining.
        std::chrono::seconds snapshotPatience{20}; ///< The capture mines nothing while its server makes a snapshot.
    };
    /// Works whether or not it runs, and moves a capture that does not run no further. Throws Error.
    void lend(const Loan& loan);

private:
    /// What the user has said about a held catch-up. It is kept in a file, since no engine need be running.
    enum class Hold : std::uint8_t { None, Waiting, Resume, ResumeWithoutDeletes };

    Duration step() override;
    Duration follow();
    void release() override;
    /// A refused command has not touched the source, and letting go of the log would merge commits.
    void releaseAfterCommand() override {}
    void noteGap(GapCause cause, const std::string& failure = {});
    void releaseAfter(const std::exception& failure);
    std::unique_ptr<TrackedSource> openSource(SourceContext context);
    void open();
    void showFindings();
    Duration hold();
    void beginLook();
    Duration mine();
    void finishLook();
    bool admitCatchUp(const CatchUpSink& sink, const Source::Mined& mined, bool anything);
    bool serveCopies();
    void copy(const std::vector<std::string>& tables, const std::map<std::string, std::uint64_t>& requests);
    ChunkWriter newWriter(const std::function<void(const Chunk&)>& observer = {});
    void commit(std::uint64_t transactions, std::map<std::string, std::uint64_t> servedCopies);
    /// Also takes up the cause of the gap that is held.
    Hold readHold();
    void storeHold(Hold hold);
    void showCopy(std::optional<CopyProgress> progress);

    CapturePlan m_plan;
    SourceFactory m_openSource;
    RuleFilter m_filter;
    OriginLane& m_lane;
    std::unique_ptr<TrackedSource> m_source;
    Hold m_hold = Hold::None;
    std::optional<Notice> m_held;
    std::optional<Gap> m_gap = Gap();               ///< Absent while it follows the log.
    std::chrono::steady_clock::time_point m_lostAt; ///< When it found its slot lost.

    bool m_midLook = false; ///< The source has more from its last look at the log.
    std::uint64_t m_lookTicket = 0;
    Time m_lookTime;
    std::optional<std::chrono::steady_clock::time_point> m_copyWantedSince;

    mutable std::mutex m_sharedMutex; ///< For the rest.
    std::optional<CopyProgress> m_copy;
    std::shared_ptr<const Protection> m_protection = std::make_shared<Protection>();
    std::vector<Notice> m_alerts;
};

} // namespace redoweave
