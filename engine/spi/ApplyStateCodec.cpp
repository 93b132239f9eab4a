#include "engine/spi/ApplyStateCodec.h"

#include "engine/base/MemberCoding.h"
#include "engine/model/LcrCodec.h"

namespace redoweave {

void members(ByteWriter& out, SchemaChange& change) {
    encode(out, change);
}

void members(ByteReader& in, SchemaChange& change) {
    change = decodeSchemaChange(in);
}

void members(auto& io, CopyRequest& copy) {
    code(io, Fixed{copy.id}, copy.tables);
}

void members(auto& io, OutdatedTable& table) {
    code(io, table.originTable, table.table, table.schema, table.whole, table.rows, table.dropped, table.masked,
         table.revealed, table.retyped);
}

void members(auto& io, Progress& progress) {
    StreamInfo& stream = progress.stream;
    code(io, Fixed{stream.id}, stream.origin, stream.capture, progress.position.scn, progress.position.part,
         Fixed{progress.run}, progress.time, progress.messages, progress.instantiated, progress.copy, progress.rules,
         progress.lacking);
    if (hasMore(io)) {
        code(io, stream.messages);
    }
    if (hasMore(io)) {
        ColumnTypes none; // The list follows its flag even where the types are not known.
        code(io, codePresence(io, progress.columnTypes) ? *progress.columnTypes : none);
        code(io, progress.outdated, progress.stale, progress.deferred, progress.withheld, progress.alterations);
    }
}

void members(auto& io, ErrorEntry& entry) {
    code(io, Fixed{entry.stream.id}, entry.stream.origin, entry.stream.capture, entry.scn, entry.conflict.table,
         entry.conflict.notice);
    if (hasMore(io, entry.stream.messages)) {
        code(io, entry.stream.messages);
    }
}

std::string encodeProgress(const Progress& progress) {
    return sealed(applyStateFormat, progress);
}

Progress decodeProgress(std::string_view record, std::string_view where) {
    return unsealed<Progress>(record, applyStateFormat, where);
}

std::string encodeError(const ErrorEntry& entry) {
    return sealed(applyStateFormat, entry);
}

ErrorEntry decodeError(std::string_view record, std::string_view where) {
    return unsealed<ErrorEntry>(record, applyStateFormat, where);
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

std::string encodeStamp(const ApplyStamp& stamp) {
    ByteWriter out = beginSealed(applyStateFormat);
    code(out, stamp.previousMark, stamp.journalled);
    encode(out, stamp.provenance);
    return seal(std::move(out));
}

ApplyStamp decodeStamp(std::string_view record, std::string_view where) {
    ByteReader in = unseal(record, applyStateFormat, where);
    return {in.number(), in.flag(), decodeTransactionHeader(in)};
}

} // namespace redoweave
