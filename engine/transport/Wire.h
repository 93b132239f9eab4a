#pragma once

#include "engine/model/Chunk.h"
#include "engine/support/Notice.h"

/// What sites send each other: see docs/formats/wire.md.
namespace redoweave::wire {

inline constexpr std::uint8_t format = 1;

/// Who speaks, and for which link as its topology has it.
struct Sender {
    std::uint64_t agreement = 0;
    std::uint64_t session = 0; ///< Of the propagation. It is new with each connection.
    std::uint64_t number = 0;  ///< Of a batch, counted from 1 in each session.

    bool operator==(const Sender&) const = default;
};

/// What goes down a link in one turn.
struct Batch {
    std::vector<Heartbeat> heartbeats;
    std::vector<std::pair<std::string, ChunkPtr>> chunks; ///< Each with its capture.
};

/// What comes up. It is all of the far end's state, so any but the last may be lost.
struct Report {
    struct Stream {
        std::uint64_t rules = 0; ///< As in LaneConfig.
        Feedback feedback;

        bool operator==(const Stream&) const = default;
    };

    Sender taken;                          ///< The far end's agreement, and the last batch that it has dealt with.
    std::map<std::string, Stream> streams; ///< By capture.
    std::optional<Notice> trouble;

    bool operator==(const Report&) const = default;
};

/// A batch, compressed and cut into frames of at most `longest` bytes.
std::vector<std::string> framesOf(const Sender& sender, const Batch& batch, std::size_t longest);

/// Puts batches together again.
class Assembly {
public:
    explicit Assembly(std::string site) : m_site(std::move(site)) {}

    /// The batch that this frame completes, if any. One that has lost a frame is dropped. Throws Error for a frame that
    /// is damaged, oversized or of a newer format.
    std::optional<std::pair<Sender, Batch>> add(std::string_view frame);

private:
    std::string m_site;
    Sender m_sender;
    std::string m_bytes;
};

/// `now` is for the other end to compare its clock with.
std::string encode(const Report& report, Time now);
/// Throws as Assembly::add() does.
std::pair<Report, Time> decodeReport(std::string_view record, const std::string& site);

/// Any bytes as a sealed and compressed record, and back. The latter throws as Assembly::add() does.
std::string packed(std::string_view bytes);
std::string unpacked(std::string_view record, const std::string& site);

} // namespace redoweave::wire
