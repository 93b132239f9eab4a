#include "engine/database/Ledger.h"

#include "engine/model/LcrCodec.h"

namespace redoweave {
namespace {

ByteWriter beginRecord(const StreamInfo& stream) {
    ByteWriter out = beginSealed(ledgerFormat);
    out.fixed(stream.id);
    out.text(stream.origin);
    out.text(stream.capture);
    return out;
}

/// A stream of users' messages says so in one further byte.
std::string endRecord(ByteWriter out, const StreamInfo& stream) {
    if (stream.messages) {
        out.byte(1);
    }
    return seal(std::move(out));
}

StreamInfo getStream(ByteReader& in) {
    return {in.fixed(), std::string(in.text()), std::string(in.text())};
}

} // namespace

std::string encodeProgress(const Progress& progress) {
    ByteWriter out = beginRecord(progress.stream);
    out.number(progress.position.scn);
    out.number(progress.position.part);
    out.fixed(progress.run);
    out.time(progress.time);
    out.number(progress.messages);
    out.byte(progress.instantiated ? 1 : 0);
    out.byte(progress.copy ? 1 : 0);
    if (progress.copy) {
        out.fixed(progress.copy->id);
        out.texts(progress.copy->tables);
    }
    out.byte(progress.rules ? 1 : 0);
    if (progress.rules) {
        out.text(*progress.rules);
    }
    out.texts(progress.lacking);
    return endRecord(std::move(out), progress.stream);
}

Progress decodeProgress(std::string_view record, std::string_view where) {
    ByteReader in = unseal(record, ledgerFormat, where);
    Progress progress{getStream(in), {in.number(), static_cast<std::uint32_t>(in.number())},
                      in.fixed(),    in.time(),
                      in.number(),   in.flag()};
    if (in.flag()) {
        progress.copy = CopyRequest{in.fixed(), in.texts()};
    }
    if (in.flag()) {
        progress.rules = in.text();
    }
    progress.lacking = in.texts();
    progress.stream.messages = !in.atEnd() && in.flag();
    return progress;
}

std::string encodeError(const ErrorEntry& entry) {
    ByteWriter out = beginRecord(entry.stream);
    out.number(entry.scn);
    out.text(entry.conflict.table);
    out.text(entry.conflict.notice.code);
    out.texts(entry.conflict.notice.arguments);
    return endRecord(std::move(out), entry.stream);
}

ErrorEntry decodeError(std::string_view record, std::string_view where) {
    ByteReader in = unseal(record, ledgerFormat, where);
    ErrorEntry entry{0, getStream(in), in.number(), {std::string(in.text()), {std::string(in.text()), in.texts()}}};
    entry.stream.messages = !in.atEnd() && in.flag();
    return entry;
}

std::map<StreamId, Scn> streamsHeldWhole(const std::vector<Progress>& streams, const std::set<StreamId>& failing) {
    std::map<StreamId, Scn> applied;
    for (const Progress& progress : streams) {
        if (progress.instantiated && !progress.copy && progress.lacking.empty() &&
            !failing.contains(progress.stream.id)) {
            applied[progress.stream.id] = progress.position.scn;
        }
    }
    return applied;
}

std::string encodeStamp(const Stamp& stamp) {
    ByteWriter out = beginSealed(ledgerFormat);
    out.number(stamp.previousMark);
    out.byte(stamp.journalled ? 1 : 0);
    encode(out, stamp.provenance);
    return seal(std::move(out));
}

Stamp decodeStamp(std::string_view record, std::string_view where) {
    ByteReader in = unseal(record, ledgerFormat, where);
    return {in.number(), in.flag(), decodeTransactionHeader(in)};
}

} // namespace redoweave
