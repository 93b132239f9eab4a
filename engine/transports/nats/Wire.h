#pragma once

#include "engine/base/Notice.h"
#include "engine/model/Chunk.h"

/// Encodes and decodes the messages between two sites: batches downstream, reports upstream. See docs/formats/wire.md.
namespace redoweave::wire {

inline constexpr std::uint8_t format = 1;

/// Identifies a batch: the link's configuration, the sender's connection, and the batch's number.
struct Sender {
    std::uint64_t agreement = 0; ///< As in SiteLinkPlan.
    std::uint64_t session = 0;   ///< Random, and new with each connection of the propagation.
    std::uint64_t number = 0;    ///< Counted from 1 in each session.

    bool operator==(const Sender&) const = default;
};

/// What a propagation sends in one turn.
struct LinkBatch {
    std::vector<Heartbeat> heartbeats;
    std::vector<std::pair<std::string, ChunkPtr>> chunks; ///< Each with its capture.
};

/// The receiver's reply. It holds the receiver's whole state, so any report but the last may be lost.
struct LinkReport {
    struct Stream {
        std::uint64_t rules = 0; ///< As in LaneConfig.
        Feedback feedback;

        bool operator==(const Stream&) const = default;
    };

    Sender taken;                          ///< The receiver's agreement, and the last batch that it has processed.
    std::map<std::string, Stream> streams; ///< By capture.
    std::optional<Notice> trouble;

    bool operator==(const LinkReport&) const = default;
};

/// A batch, compressed and cut into frames of at most `longest` bytes.
std::vector<std::string> framesOf(const Sender& sender, const LinkBatch& batch, std::size_t longest);

/// Reassembles batches from their frames, which must come in order. `site` is named in errors. Not thread-safe.
class Reassembler {
public:
    explicit Reassembler(std::string site) : m_site(std::move(site)) {}

    /// Returns the batch that this frame completes, if any. A batch that has lost a frame is dropped. Throws Error for
    /// a frame that is damaged, oversized or of a newer format.
    std::optional<std::pair<Sender, LinkBatch>> add(std::string_view frame);

private:
    std::string m_site;
    Sender m_sender;
    std::string m_bytes;
};

/// `now` lets the other site estimate the clock skew.
std::string encode(const LinkReport& report, Time now);
/// Throws as Reassembler::add() does.
std::pair<LinkReport, Time> decodeReport(std::string_view record, const std::string& site);

/// Any bytes as a sealed and compressed record, and back. unpacked() throws as Reassembler::add() does.
std::string packed(std::string_view bytes);
std::string unpacked(std::string_view record, const std::string& site);

} // namespace redoweave::wire
