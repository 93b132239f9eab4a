#pragma once

#include "engine/model/ChunkWriter.h"
#include "engine/queue/Lane.h"

namespace redoweave {

/// The lane where a stream begins: the only synced copy of the stream, and the only one that must never be lost.
///
/// The producer stages chunks, which subscribers cannot see, and commits them together with its source's checkpoint.
/// After a crash, the lane and the checkpoint are both those of the last commit. Thread-safe, but only one producer at
/// a time may use restart(), stage() and commit(), and it must call restart() first and after any failure.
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
        bool everyoneHeard = true; ///< False while an apply that might also want a copy has not acknowledged.
    };

    /// A store that cannot be read is reported by restart(), so that it fails only the capture.
    OriginLane(LaneConfig config, QueueBudget& budget, Duration retention);

    /// Drops what is staged and returns the last checkpoint, which is empty for a new stream.
    std::string restart();
    [[nodiscard]] ChunkWriter::Start nextStart() const;
    void stage(ChunkPtr chunk);
    void commit(const Commit& commit);
    /// Publishes that the lane has all that the source committed by `time`, which answers the looks up to `ticket`.
    void publishHeartbeat(Time time, std::uint64_t ticket);

    /// Asks the capture to poll its log (a *look*). Once hasLooked() for the returned ticket, the lane has all that was
    /// committed before this call. An `urgent` look is taken even when the queue is full, since draining may need it.
    std::uint64_t askToLook(bool urgent);
    [[nodiscard]] bool hasLooked(std::uint64_t ticket) const { return m_answered >= ticket; }
    [[nodiscard]] std::uint64_t lastTicket() const { return m_asked; }
    [[nodiscard]] bool lookIsUrgent() const { return m_urgent > m_answered; }

    /// Whether the capture holds a catch-up, and so will not look until someone has acted.
    void setHolding(bool holding) { m_holding = holding; }
    [[nodiscard]] bool holding() const { return m_holding; }

    /// Holds the chunks after `scn` for every apply again, until each acknowledges anew. Throws Error if the archive
    /// does not reach back to `scn`.
    void rewind(Scn scn);
    void setRetention(Duration retention);
    /// Stops holding chunks for an apply in `holds` once the oldest has waited that long for it and for no other apply.
    /// `onEnd` is then called with the lane locked.
    void setHolds(std::map<std::string, Duration> holds, std::function<void(const std::string& apply)> onEnd);
    /// While any element needs the archive, it does not expire. It still gives way to max_size.
    void keepArchiveFor(const std::string& element, bool needed);

    [[nodiscard]] CopyRequests copyRequests() const;
    [[nodiscard]] Totals totals() const;
    /// The kept chunks from `from` on, delivered or not: one at least, then up to `maxBytes`.
    std::vector<ChunkPtr> readArchive(Position from, std::size_t maxBytes);

private:
    void updateFloor() override;
    void tidy(Time now) override;
    [[nodiscard]] Heartbeat bareHeartbeat() const override;
    void addToHeartbeat(const std::string& apply, Heartbeat& heartbeat) const override;
    void onAcknowledged() override;
    void onRewired() override;
    void open(); ///< Does nothing once it has succeeded.
    void enrolApplies();
    void endHolds(Time now);

    Duration m_retention;
    bool m_opened = false;
    StreamId m_newStream;
    RunId m_run;
    std::vector<LaneEntry> m_staged;
    std::optional<Time> m_stagedTime;
    bool m_commitInDoubt = false; ///< A commit failed, and may yet have reached the disk.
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
