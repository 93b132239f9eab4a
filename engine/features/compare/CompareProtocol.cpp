#include "engine/features/compare/CompareProtocol.h"

#include "engine/base/MemberCoding.h"
#include "engine/model/LcrCodec.h"

#include <algorithm>

namespace redoweave {

void members(ByteWriter& out, TableShape& shape) {
    encode(out, shape);
}
void members(ByteReader& in, TableShape& shape) {
    shape = decodeShape(in);
}
void members(auto& io, Coercion& coercion) {
    code(io, UpTo{coercion, Coercion::JulianDays});
}
void members(auto& io, KeyRange& range) {
    code(io, range.column, range.from, range.to);
}
void members(auto& io, comparing::TopSums& sums) {
    for (std::uint64_t& sum : sums) {
        code(io, sum);
    }
}

} // namespace redoweave

namespace redoweave::comparing {

constexpr std::uint8_t format = 2;
constexpr const char* what = "compare";

// The members of each struct, which writing and reading both walk.
void members(auto& io, OriginTable& table) {
    code(io, table.shape, table.appliedFrom, table.seekable, table.generated);
}
void members(auto& io, Description& description) {
    code(io, description.stream, description.tables, description.applied, description.failed);
}
void members(auto& io, Describe& request) {
    code(io, request.backgroundPatience);
}
void members(auto& io, ComparedTable& table) {
    std::string suspect = table.suspect.any() ? table.suspect.to_string() : "";
    code(io, table.shape, table.coercions, table.compared, table.absent, suspect, table.keys, table.retyped,
         table.utf16);
    if (isReader<decltype(io)>) {
        table.suspect = std::bitset<topRanges>(suspect);
    }
    const std::size_t width = table.shape.columns().size();
    const auto exceeds = [&](const std::vector<std::size_t>& columns) {
        return std::ranges::any_of(columns, [&](std::size_t each) { return each >= width; });
    };
    ByteReader::failIf(table.coercions.size() != width || exceeds(table.compared) || exceeds(table.retyped));
}
void members(auto& io, ScanResult& result) {
    code(io, result.sums, result.unsettled, result.definitions, result.bytes, result.lossy);
}
void members(auto& io, Scan& scan) {
    code(io, scan.apply, scan.tables, scan.originTables, scan.asOf, scan.ranges);
}
void members(auto& io, NoteInFlight& request) {
    code(io, request.after, request.tables, request.untrackedNodes);
}
void members(auto& io, HashRange& range) {
    code(io, range.tableIndex, range.first, range.last);
}
void members(auto& io, RangeSum& sum) {
    code(io, sum.sum, sum.entries);
}
void members(auto& io, SumParts& request) {
    code(io, request.ranges);
}
void members(auto& io, HashedRow& entry) {
    code(io, entry.tableIndex, entry.count, entry.row);
}
void members(auto& io, FetchedRows& fetched) {
    code(io, fetched.entries, fetched.rest);
}
void members(auto& io, FetchRows& request) {
    code(io, request.ranges, request.inFlight);
}

std::string encoded(const CompareRequest& request) {
    return sealed(format, request);
}

std::string encoded(const CompareReply& reply) {
    return sealed(format, reply);
}

CompareRequest decodeCompareRequest(std::string_view bytes) {
    return unsealed<CompareRequest>(bytes, format, what);
}

CompareReply decodeCompareReply(std::string_view bytes) {
    return unsealed<CompareReply>(bytes, format, what);
}

} // namespace redoweave::comparing
