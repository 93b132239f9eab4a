#include "engine/transports/nats/Wire.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/base/notices/Storage.h"
#include "engine/queue/LaneState.h"
#include "engine/transports/nats/NatsNotices.h"

#include <utility>
#include <zstd.h>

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
        if (ZSTD_isError(left) != 0 || (left != 0 && into.pos == done)) {
            ByteReader::fail();
        }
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

void put(ByteWriter& out, const Sender& sender) {
    out.fixed(sender.agreement);
    out.fixed(sender.session);
    out.number(sender.number);
}

Sender getSender(ByteReader& in) {
    return {in.fixed(), in.fixed(), in.number()};
}

void put(ByteWriter& out, const std::map<std::string, std::uint64_t>& numbers) {
    out.number(numbers.size());
    for (const auto& [name, number] : numbers) {
        out.text(name);
        out.number(number);
    }
}

std::map<std::string, std::uint64_t> getNumbers(ByteReader& in) {
    std::map<std::string, std::uint64_t> numbers;
    for (std::size_t left = in.count(); left > 0; --left) {
        const std::string name(in.text());
        numbers[name] = in.number();
    }
    return numbers;
}

void put(ByteWriter& out, const Heartbeat& heartbeat) {
    encode(out, heartbeat);
    out.byte(heartbeat.stream.messages ? 1 : 0);
    out.fixed(heartbeat.epoch);
    put(out, heartbeat.looks);
    out.signedNumber(heartbeat.skew.count());
}

Heartbeat getHeartbeat(ByteReader& in) {
    Heartbeat heartbeat = decodeHeartbeat(in);
    heartbeat.stream.messages = in.flag();
    heartbeat.epoch = in.fixed();
    heartbeat.looks = getNumbers(in);
    heartbeat.skew = Duration(in.signedNumber());
    return heartbeat;
}

void put(ByteWriter& out, const Feedback& feedback) {
    out.fixed(feedback.stream);
    out.number(feedback.resumeAt.scn);
    out.number(feedback.resumeAt.part);
    out.byte(feedback.full ? 1 : 0);
    out.number(feedback.applies.size());
    for (const auto& [apply, word] : feedback.applies) {
        out.text(apply);
        out.number(word.synced);
        out.byte(word.copy ? 1 : 0);
        if (word.copy) {
            out.fixed(word.copy->id);
            out.texts(word.copy->tables);
        }
        out.fixed(word.epoch);
        out.number(word.look);
        out.byte(word.stuck ? 1 : 0);
    }
}

Feedback getFeedback(ByteReader& in) {
    Feedback feedback{in.fixed(), {in.number(), static_cast<std::uint32_t>(in.index(UINT32_MAX))}, in.flag()};
    for (std::size_t left = in.count(); left > 0; --left) {
        Acknowledgement& word = feedback.applies[std::string(in.text())];
        word = {in.number(), in.flag() ? std::optional(CopyRequest{in.fixed(), in.texts()}) : std::nullopt, in.fixed(),
                in.number(), in.flag()};
    }
    return feedback;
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
        put(out, sender);
        out.number(bytes.size());
        out.number(offset);
        out.raw(std::string_view(bytes).substr(offset, longest - frameOverhead));
        frames.push_back(seal(std::move(out)));
    }
    return frames;
}

std::optional<std::pair<Sender, LinkBatch>> Reassembler::add(std::string_view frame) {
    return fromSite(frame, m_site, [&](ByteReader& in) -> std::optional<std::pair<Sender, LinkBatch>> {
        const Sender sender = getSender(in);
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
    put(out, report.taken);
    out.number(report.streams.size());
    for (const auto& [capture, stream] : report.streams) {
        out.text(capture);
        out.fixed(stream.rules);
        put(out, stream.feedback);
    }
    out.text(report.trouble ? report.trouble->code : "");
    out.texts(report.trouble ? report.trouble->arguments : std::vector<std::string>());
    out.time(now);
    return packed(out.view());
}

std::pair<LinkReport, Time> decodeReport(std::string_view record, const std::string& site) {
    return fromSite(record, site, [](ByteReader& sealed) {
        const std::string bytes = decompressed(sealed.rest(), largestRecord);
        ByteReader in(bytes);
        LinkReport report{getSender(in)};
        for (std::size_t left = in.count(); left > 0; --left) {
            LinkReport::Stream& stream = report.streams[std::string(in.text())];
            stream = {in.fixed(), getFeedback(in)};
        }
        const Notice trouble{std::string(in.text()), in.texts()};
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
