#include "engine/transports/nats/Wire.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/MemberCoding.h"
#include "engine/base/notices/Sites.h"
#include "engine/base/notices/Storage.h"
#include "engine/queue/LaneState.h"
#include "engine/spi/Bus.h"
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
    code(io, Fixed{sender.agreement}, Fixed{sender.session}, sender.position);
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
constexpr std::uint64_t largestRecord = Bus::longestMessage;
/// What a frame takes in a stream besides its part: its own fields, its subject and the server's record.
constexpr std::uint64_t storedOverhead = 320;

std::string compressed(std::string_view bytes, int level = 1) {
    thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                       ZSTD_freeCCtx);
    std::string out(ZSTD_compressBound(bytes.size()), '\0');
    out.resize(ZSTD_compressCCtx(context.get(), out.data(), out.size(), bytes.data(), bytes.size(), level));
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
        if (static_cast<std::uint8_t>(record.front()) == format) {
            return read(in);
        }
    } catch (const Error& error) {
        const Notice& notice = error.notice();
        throw Error(notices::formatTooNew.matches(notice)
                        ? notices::siteTooNew(site, notice.arguments.at(1), notice.arguments.at(2))
                        : notices::frameRefused(site));
    }
    throw Error(notices::siteTooOld(site, static_cast<int>(record.front()), format));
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
    code(in, batch.wantsTurn);
    return batch;
}

std::string frameOf(const Sender& sender, Duration nextWithin, std::size_t size, std::size_t offset,
                    std::string_view part) {
    ByteWriter out = beginSealed(format);
    code(out, sender, std::chrono::ceil<std::chrono::seconds>(nextWithin).count(), size, offset);
    out.raw(part);
    return seal(std::move(out));
}

} // namespace

PackedBatch::PackedBatch(const LinkBatch& batch, Duration nextWithin, bool thorough) : m_nextWithin(nextWithin) {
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
    code(body, batch.wantsTurn);
    m_bytes = compressed(body.view(), thorough ? 3 : 1);
}

Frame PackedBatch::cut(Sender& sender, std::size_t longest) {
    const std::string_view part = std::string_view(m_bytes).substr(m_offset, longest - frameOverhead);
    std::string frame = frameOf(sender, m_nextWithin, m_bytes.size(), m_offset, part);
    m_offset += part.size();
    sender.position += part.size() + storedOverhead;
    return {std::move(frame), sender.position};
}

Frame probeAt(const Sender& sender, Duration nextWithin) {
    return {frameOf(sender, nextWithin, 0, 0, {}), sender.position, true};
}

Reassembler::Arrival Reassembler::add(std::string_view frame) {
    return fromSite(frame, m_site, [&](ByteReader& in) {
        const auto sender = decoded<Sender>(in);
        Arrival arrival{.nextWithin = std::chrono::seconds(in.index(1h / 1s))};
        const std::uint64_t size = in.index(largestBatch);
        const std::uint64_t offset = in.index(size + 1);
        ByteReader::failIf(in.rest().size() > size - offset);
        arrival.isProbe = size == 0;
        if (sender.session == m_taken.session && sender.position < m_taken.position) {
            return arrival;
        }
        if (std::exchange(m_taken, sender) != sender || (offset == 0 && !arrival.isProbe)) {
            m_bytes.clear();
            m_broken = false;
        }
        if (arrival.isProbe) {
            return arrival;
        }
        m_taken.position += in.rest().size() + storedOverhead;
        m_broken = offset != m_bytes.size();
        if (!m_broken && m_bytes.append(in.rest()).size() == size) {
            arrival.batch = batchIn(decompressed(std::exchange(m_bytes, {}), largestBatch), m_site);
        }
        return arrival;
    });
}

std::string encode(const LinkReport& report, Time now) {
    ByteWriter body;
    code(body, report.taken, report.streams, report.trouble.value_or(Notice()), report.broken, report.window,
         report.mustAsk, now);
    ByteWriter out = beginSealed(format);
    out.raw(compressed(body.view()));
    return seal(std::move(out));
}

std::pair<LinkReport, Time> decodeReport(std::string_view record, const std::string& site) {
    return fromSite(record, site, [](ByteReader& body) {
        const std::string bytes = decompressed(body.rest(), largestRecord);
        ByteReader in(bytes);
        LinkReport report;
        Notice trouble;
        code(in, report.taken, report.streams, trouble, report.broken, report.window, report.mustAsk);
        report.trouble = trouble.code.empty() ? std::nullopt : std::optional(trouble);
        return std::pair(std::move(report), in.time());
    });
}

std::string encode(const CallPart& part) {
    ByteWriter out = beginSealed(format);
    out.fixed(part.call);
    code(out, part.isReceipt, part.size, part.offset);
    out.raw(part.bytes);
    return seal(std::move(out));
}

CallPart decodeCallPart(std::string_view record, const std::string& site) {
    return fromSite(record, site, [](ByteReader& in) {
        CallPart part;
        code(in, Fixed{part.call}, part.isReceipt);
        part.size = in.index(ZSTD_compressBound(largestRecord) + 1);
        part.offset = in.index(part.size + 1);
        part.bytes = in.rest();
        ByteReader::failIf(part.bytes.size() > part.size - part.offset);
        return part;
    });
}

std::string compressedCall(std::string_view bytes) {
    return compressed(bytes, 3);
}

std::string decompressedCall(std::string_view bytes, const std::string& site) {
    try {
        return decompressed(bytes, largestRecord);
    } catch (const Error&) {
        throw Error(notices::frameRefused(site));
    }
}

} // namespace redoweave::wire
