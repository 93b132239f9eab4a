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
    /// If the node has an apply: the downstream applies for which a new stream begins with a copy. That *first copy* is
    /// taken before anything is applied here, so it holds no other origin's rows.
    std::set<std::string> firstCopyFor;
    std::filesystem::path folder; ///< For the capture's state.
    bool holdsLog = false;        ///< The database retains its log for the capture, however long that is stopped.
    std::vector<Rule> tagRules;   ///< The rules downstream that test a tag.

    bool operator==(const CapturePlan&) const = default;
};

/// The stage that mines a Source into an OriginLane, through the capture's rules, and serves copy requests.
///
/// Its one commit point is the lane's, which stores the chunks with the source's checkpoint. After a failure or a crash
/// it reopens the source at that checkpoint. The public functions are thread-safe. The lane must outlive it.
class Capture final : public Stage {
public:
    Capture(CapturePlan plan, bool enabled, SourceFactory openSource, OriginLane& lane, EventLog& events);

    [[nodiscard]] CaptureStatus status() const;
    [[nodiscard]] OriginLane& lane() const { return m_lane; }

    /// Sets what the rules downstream hide. Those rules can change without restarting the capture.
    void setProtection(DownstreamRules downstream);

    /// Releases a held catch-up, or lets a capture that has lost its slot go on. Throws Error if nothing is held.
    void resume(bool withoutDeletes);

    /// Another thread's request to read a snapshot of the source.
    struct ReadRequest {
        bool looks = false;   ///< The snapshot must hold all that has been committed so far.
        ChangeSink& unqueued; ///< If the capture is not mining, gets the snapshot's changes that the lane lacks.
        std::function<void()> checkInterrupt;
        /// Is given the snapshot, and the lane's SCN at that moment. Null if only a look at the log is wanted.
        std::function<void(const Source::Copier&, Scn)> read;
        bool background = false; ///< Nobody waits for the result, so the request fails if the capture is not mining.
        std::chrono::seconds snapshotPatience{20}; ///< The capture mines nothing while its server makes a snapshot.
    };
    /// Serves the request on the caller's thread, whether or not the capture runs. A capture that does not run commits
    /// nothing for it. Throws Error.
    void serveRead(const ReadRequest& request);

private:
    /// What the user has said about a held catch-up. It is kept in a file, since no engine need be running.
    enum class Hold : std::uint8_t { None, Waiting, Resume, ResumeWithoutDeletes };

    Duration step() override;
    Duration follow();
    void release() override;
    /// A refused command has not touched the source, and letting go of the log would merge commits.
    void releaseAfterCommand() override {}
    void noteGap(GapCause cause, const std::string& failure = {});
    auto releasingOnFailure(const auto& work);
    std::unique_ptr<TrackedSource> openSource(SourceContext context);
    void showStall(const Notice& notice);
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
    Hold readHold(); ///< Also restores m_gap, if the file has one.
    void storeHold(Hold hold);
    void showCopy(std::optional<CopyProgress> progress);

    CapturePlan m_plan;
    SourceFactory m_openSource;
    RuleFilter m_filter;
    OriginLane& m_lane;
    std::unique_ptr<TrackedSource> m_source;
    Hold m_hold = Hold::None;
    std::optional<Notice> m_held;
    std::optional<CaptureGap> m_gap = CaptureGap(); ///< Absent while the capture follows the log.
    Steady::time_point m_lostAt;                    ///< When the slot was found lost.

    bool m_midLook = false; ///< The source has more from its last look at the log.
    std::uint64_t m_lookTicket = 0;
    Time m_lookTime;
    std::optional<Steady::time_point> m_copyWantedSince;

    mutable std::mutex m_sharedMutex; ///< Guards the members below.
    std::optional<CopyProgress> m_copy;
    std::shared_ptr<const DownstreamRules> m_downstream = std::make_shared<DownstreamRules>();
    std::vector<Notice> m_alerts;
};

} // namespace redoweave
