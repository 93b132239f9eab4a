#include "engine/transports/nats/Wire.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/MemberCoding.h"
#include "engine/base/notices/Sites.h"
#include "engine/base/notices/Storage.h"
#include "engine/queue/LaneState.h"
#include "engine/transports/nats/NatsNotices.h"

#include <utility>
#include <zstd.h>

namespace redoweave {

void members(auto& io, Acknowledgement& word) {
    code(io, word.synced);
    if (codePresence(io, word.copy)) {
        code(io, Fixed{word.copy->id}, word.copy->tables);
    }
    code(io, Fixed{word.epoch}, word.look, word.stuck);
}

void members(auto& io, wire::Sender& sender) {
    code(io, Fixed{sender.agreement}, Fixed{sender.session}, sender.number);
}

void members(auto& io, wire::LinkReport::Stream& stream) {
    Feedback& feedback = stream.feedback;
    code(io, Fixed{stream.rules}, Fixed{feedback.stream}, feedback.resumeAt.scn, UpTo{feedback.resumeAt.part, lastPart},
         feedback.full, feedback.applies);
}

} // namespace redoweave

namespace redoweave::wire {
namespace {

/// A row's old and new values, each as large as SQLite lets them be, with room to spare.
constexpr std::uint64_t largestBatch = std::uint64_t{3} << 30U;
constexpr std::uint64_t largestRecord = std::uint64_t{64} << 20U;
constexpr std::size_t frameOverhead = 64;

std::string compressed(std::string_view bytes) {
    std::string out(ZSTD_compressBound(bytes.size()), '\0');
    out.resize(ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), 1));
    return out;
}

/// The buffer grows with the real output, so a false size in the frame cannot force a large allocation.
std::string decompressed(std::string_view bytes, std::uint64_t most) {
    const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    const std::uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    std::string out;
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    for (std::size_t left = 1; left != 0;) {
        const std::size_t done = out.size();
        out.resize(done + static_cast<std::size_t>(
                              std::min<std::uint64_t>(size - std::min<std::uint64_t>(size, done), 4U << 20U)));
        ZSTD_outBuffer into{out.data(), out.size(), done};
        left = size > most ? 1 : ZSTD_decompressStream(context.get(), &into, &in);
        ByteReader::failIf(ZSTD_isError(left) != 0 || (left != 0 && into.pos == done));
        out.resize(into.pos);
    }
    return out;
}

/// Unseals `record` and calls `read`. Any Error becomes one that names the site.
template <typename Read>
auto fromSite(std::string_view record, const std::string& site, const Read& read) {
    try {
        ByteReader in = unseal(record, format, site);
        return read(in);
    } catch (const Error& error) {
        const Notice& notice = error.notice();
        throw Error(notices::formatTooNew.matches(notice)
                        ? notices::siteTooNew(site, notice.arguments.at(1), notice.arguments.at(2))
                        : notices::frameRefused(site));
    }
}

void put(ByteWriter& out, const Heartbeat& heartbeat) {
    encode(out, heartbeat);
    code(out, heartbeat.stream.messages);
    out.fixed(heartbeat.epoch);
    code(out, heartbeat.looks);
    out.signedNumber(heartbeat.skew.count());
}

Heartbeat getHeartbeat(ByteReader& in) {
    Heartbeat heartbeat = decodeHeartbeat(in);
    code(in, heartbeat.stream.messages, Fixed{heartbeat.epoch}, heartbeat.looks);
    heartbeat.skew = Duration(in.signedNumber());
    return heartbeat;
}

LinkBatch batchIn(std::string_view bytes, const std::string& site) {
    ByteReader in(bytes);
    LinkBatch batch;
    for (std::size_t left = in.count(); left > 0; --left) {
        batch.heartbeats.push_back(getHeartbeat(in));
    }
    for (std::size_t left = in.count(); left > 0; --left) {
        const std::string capture(in.text());
        batch.chunks.emplace_back(capture, std::make_shared<Chunk>(std::string(in.text()), site));
    }
    return batch;
}

} // namespace

std::vector<std::string> framesOf(const Sender& sender, const LinkBatch& batch, std::size_t longest) {
    ByteWriter body;
    body.number(batch.heartbeats.size());
    for (const Heartbeat& heartbeat : batch.heartbeats) {
        put(body, heartbeat);
    }
    body.number(batch.chunks.size());
    for (const auto& [capture, chunk] : batch.chunks) {
        body.text(capture);
        body.text(chunk->bytes());
    }

    const std::string bytes = compressed(body.view());
    std::vector<std::string> frames;
    for (std::size_t offset = 0; offset < bytes.size(); offset += longest - frameOverhead) {
        ByteWriter out = beginSealed(format);
        code(out, sender, bytes.size(), offset);
        out.raw(std::string_view(bytes).substr(offset, longest - frameOverhead));
        frames.push_back(seal(std::move(out)));
    }
    return frames;
}

std::optional<std::pair<Sender, LinkBatch>> Reassembler::add(std::string_view frame) {
    return fromSite(frame, m_site, [&](ByteReader& in) -> std::optional<std::pair<Sender, LinkBatch>> {
        const auto sender = decoded<Sender>(in);
        const std::uint64_t size = in.index(largestBatch);
        const std::uint64_t offset = in.index(size);
        if (offset == 0) {
            m_sender = sender;
            m_bytes.clear();
        }
        if (sender != m_sender || offset != m_bytes.size() || m_bytes.append(in.rest()).size() < size) {
            return std::nullopt;
        }
        return std::pair(sender, batchIn(decompressed(std::exchange(m_bytes, {}), largestBatch), m_site));
    });
}

std::string encode(const LinkReport& report, Time now) {
    ByteWriter out;
    code(out, report.taken, report.streams, report.trouble.value_or(Notice()), now);
    return packed(out.view());
}

std::pair<LinkReport, Time> decodeReport(std::string_view record, const std::string& site) {
    return fromSite(record, site, [](ByteReader& body) {
        const std::string bytes = decompressed(body.rest(), largestRecord);
        ByteReader in(bytes);
        LinkReport report;
        Notice trouble;
        code(in, report.taken, report.streams, trouble);
        report.trouble = trouble.code.empty() ? std::nullopt : std::optional(trouble);
        return std::pair(std::move(report), in.time());
    });
}

std::string packed(std::string_view bytes) {
    ByteWriter out = beginSealed(format);
    out.raw(compressed(bytes));
    return seal(std::move(out));
}

std::string unpacked(std::string_view record, const std::string& site) {
    return fromSite(record, site, [](ByteReader& in) { return decompressed(in.rest(), largestRecord); });
}

} // namespace redoweave::wire
