#pragma once

#include "engine/base/Notice.h"
#include "engine/model/Chunk.h"

/// Encodes and decodes the messages between two sites: batches downstream, reports upstream, and the parts of calls.
/// See docs/formats/wire.md. Decoding throws Error, naming the site, for damage, oversize or another format.
namespace redoweave::wire {

inline constexpr std::uint8_t format = 2;
/// A frame is at most this much longer than its part of a batch.
inline constexpr std::size_t frameOverhead = 64;

/// A place in all that a propagation has sent.
struct Sender {
    std::uint64_t agreement = 0; ///< As in SiteLinkPlan.
    std::uint64_t session = 0;   ///< Random. It outlasts the connection, and changes when the sender begins afresh.
    std::uint64_t position = 0;  ///< The room on the bus that the session's frames up to here take.

    bool operator==(const Sender&) const = default;
};

/// The heartbeats and chunks that are compressed together.
struct LinkBatch {
    std::vector<Heartbeat> heartbeats;
    std::vector<std::pair<std::string, ChunkPtr>> chunks; ///< Each with its capture.
    bool wantsTurn = false;                               ///< The sender has a backlog: see Turns.
};

/// The receiver's reply. It holds the receiver's whole state, so any report but the last may be lost.
struct LinkReport {
    struct Stream {
        std::uint64_t rules = 0; ///< As in LaneConfig.
        Feedback feedback;

        bool operator==(const Stream&) const = default;
    };

    Sender taken;                          ///< The receiver's agreement, and the end of the last frame that has come.
    std::map<std::string, Stream> streams; ///< By capture.
    std::optional<Notice> trouble;
    bool broken = false;      ///< The batch that is coming has lost a frame.
    std::uint64_t window = 0; ///< The bytes that the receiver's line can have in flight.
    bool mustAsk = false;     ///< A backlog has to wait for its turn.

    bool operator==(const LinkReport&) const = default;
};

struct Frame {
    std::string bytes;
    std::uint64_t end = 0; ///< The Sender::position after it.
    bool isProbe = false;
};

/// A compressed batch. Its frames are cut one by one, so that their size can follow the line.
class PackedBatch {
public:
    /// The next batch is to follow within `nextWithin`. `thorough` spends more time on compression, for a slow line.
    PackedBatch(const LinkBatch& batch, Duration nextWithin, bool thorough);

    /// The next frame, of at most `longest` bytes. It begins at `sender`, which is moved to its end.
    Frame cut(Sender& sender, std::size_t longest);
    [[nodiscard]] bool isBegun() const { return m_offset > 0; }
    [[nodiscard]] bool isDone() const { return m_offset == m_bytes.size(); }

private:
    std::string m_bytes;
    std::size_t m_offset = 0;
    Duration m_nextWithin;
};

/// A frame with no content, which only asks for a report and says how far the frames before it went.
Frame probeAt(const Sender& sender, Duration nextWithin);

/// Reassembles batches from their frames. It ignores repeats, and drops a batch that has lost a frame. Not thread-safe.
class Reassembler {
public:
    struct Arrival {
        std::optional<LinkBatch> batch; ///< The one that the frame completes.
        bool isProbe = false;
        Duration nextWithin{0}; ///< Of the next frame.
    };

    explicit Reassembler(std::string site) : m_site(std::move(site)) {}

    Arrival add(std::string_view frame);
    /// The end of the last frame.
    [[nodiscard]] const Sender& taken() const { return m_taken; }
    /// As in LinkReport.
    [[nodiscard]] bool isBroken() const { return m_broken; }

private:
    std::string m_site;
    Sender m_taken;
    std::string m_bytes;
    bool m_broken = false;
};

/// `now` lets the other site estimate the clock skew.
std::string encode(const LinkReport& report, Time now);
std::pair<LinkReport, Time> decodeReport(std::string_view record, const std::string& site);

/// A piece of a compressed status, command or answer, or else the receipt for some.
struct CallPart {
    bool isReceipt = false;
    std::uint64_t call = 0;   ///< Random.
    std::uint64_t size = 0;   ///< Of the whole.
    std::uint64_t offset = 0; ///< Where `bytes` begins. In a receipt, how much has come.
    std::string bytes;
};

std::string encode(const CallPart& part);
CallPart decodeCallPart(std::string_view record, const std::string& site);

std::string compressedCall(std::string_view bytes);
std::string decompressedCall(std::string_view bytes, const std::string& site);

} // namespace redoweave::wire
