#pragma once

#include "engine/model/ChunkWriter.h"
#include "engine/queue/Lane.h"

namespace redoweave {

/// The key under which the heartbeat of users' messages keeps the SCN at which an apply joined. No element has it.
inline std::string joiningOf(const std::string& apply) {
    return '\0' + apply;
}

/// The lane where a stream begins: the one copy of it that is synced, and the only one that must never be lost.
///
/// A capture stages chunks, which nobody sees, and commits them together with its source's checkpoint. After a
/// crash the lane and the checkpoint are both those of the last commit.
class OriginLane final : public Lane {
public:
    struct Commit {
        std::string checkpoint;
        std::string encoding;
        std::uint64_t transactions = 0;
        std::map<std::string, std::uint64_t> servedCopies;
        std::uint64_t sourceMark = 0;
    };

    struct Totals {
        Scn scn = 0;
        RunId run = 0;
        std::uint64_t transactions = 0;
        std::uint64_t messages = 0;
        std::uint64_t sourceMark = 0;
        std::uint64_t bytes = 0;
    };

    struct CopyRequests {
        std::map<std::string, CopyRequest> open;
        bool everyoneHeard = true; ///< False while an apply that might also want one has not spoken.
    };

    /// A store that cannot be read is reported by restart(), so that it fails only the capture.
    OriginLane(LaneConfig config, QueueBudget& budget, Duration retention);

    /// Drops what is staged and returns the last checkpoint, which is empty for a new stream.
    std::string restart();
    [[nodiscard]] ChunkWriter::Start nextStart() const;
    void stage(ChunkPtr chunk);
    void commit(const Commit& commit);
    /// Says that all which was committed at the source by `time` is in the lane, which answers the looks up to
    /// `ticket`.
    void beat(Time time, std::uint64_t ticket);

    /// Asks the capture for a look at its log. Once hasLooked(), the lane has all that was committed before this call.
    /// An `urgent` one is taken even when the queue is full, because emptying it may depend on the answer.
    std::uint64_t askToLook(bool urgent);
    [[nodiscard]] bool hasLooked(std::uint64_t ticket) const { return m_answered >= ticket; }
    [[nodiscard]] std::uint64_t lastTicket() const { return m_asked; }
    [[nodiscard]] bool lookIsUrgent() const { return m_urgent > m_answered; }

    /// Whether the capture holds a catch-up, and so will not look until someone has acted.
    void setHolding(bool holding) { m_holding = holding; }
    [[nodiscard]] bool holding() const { return m_holding; }

    /// Holds what follows `scn` for every apply again, until each has said anew where it stands. Throws Error where the
    /// archive does not reach so far.
    void rewind(Scn scn);
    void setRetention(Duration retention);
    /// Lets go of each of these applies once a change has waited for it for so long, and for no other. `onEnd` is told,
    /// with the lane locked.
    void setHolds(std::map<std::string, Duration> holds, std::function<void(const std::string& apply)> onEnd);
    /// While anyone needs it, the archive does not expire. It still gives way to max_size.
    void keepArchiveFor(const std::string& element, bool needed);

    [[nodiscard]] CopyRequests copyRequests() const;
    [[nodiscard]] Totals totals() const;
    /// The kept chunks from `from` on, delivered or not: one at least, then up to `maxBytes`.
    std::vector<ChunkPtr> readArchive(Position from, std::size_t maxBytes);

private:
    void settle() override;
    void tidy(Time now) override;
    [[nodiscard]] Heartbeat currentHeartbeat() const override;
    void onAcknowledged() override;
    void onRewired() override;
    void open();
    void enrolApplies();
    void endHolds(Time now);

    Duration m_retention;
    bool m_opened = false;
    StreamId m_newStream;
    RunId m_run;
    std::vector<LaneEntry> m_staged;
    std::optional<Mark> m_stagedEnd;
    std::optional<Time> m_stagedTime;
    bool m_unsure = false; ///< A commit failed, and may yet have reached the disk.
    Time m_nextExpiry;
    std::set<std::string> m_archiveUsers;
    std::map<std::string, Duration> m_holds;
    std::function<void(const std::string&)> m_onHoldEnded;
    std::atomic<bool> m_holding = false;
    std::atomic<std::uint64_t> m_asked = 0;
    std::atomic<std::uint64_t> m_urgent = 0;
    std::atomic<std::uint64_t> m_answered = 0;
};

} // namespace redoweave
