#include "engine/features/compare/CompareProtocol.h"

#include "engine/model/LcrCodec.h"
#include "engine/model/ValueText.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

constexpr std::uint8_t format = 2;
constexpr const char* what = "compare";

// The members of each struct, which writing and reading both walk.
void members(auto& coder, OriginTable& table) {
    coder.each(table.shape, table.appliedFrom, table.seekable, table.generated);
}
void members(auto& coder, Description& description) {
    coder.each(description.stream, description.tables, description.applied, description.failed);
}
void members(auto& coder, Describe& request) {
    coder.each(request.backgroundPatience);
}
void members(auto& coder, KeyRange& range) {
    coder.each(range.column, range.from, range.to);
}
void members(auto& coder, std::pair<std::string, KeyRange>& range) {
    coder.each(range.first, range.second);
}
void members(auto& coder, ComparedTable& table) {
    std::string suspect = table.suspect.any() ? table.suspect.to_string() : "";
    coder.each(table.shape, table.coercions, table.compared, table.absent, suspect, table.keys, table.retyped,
               table.utf16);
    table.suspect = std::bitset<topRanges>(suspect);
    const std::size_t width = table.shape.columns().size();
    const auto exceeds = [&](const std::vector<std::size_t>& columns) {
        return std::any_of(columns.begin(), columns.end(), [&](std::size_t each) { return each >= width; });
    };
    if (table.coercions.size() != width || exceeds(table.compared) || exceeds(table.retyped)) {
        ByteReader::fail();
    }
}
void members(auto& coder, TopSums& sums) {
    for (std::uint64_t& sum : sums) {
        coder.each(sum);
    }
}
void members(auto& coder, ScanResult& result) {
    coder.each(result.sums, result.unsettled, result.definitions, result.bytes, result.lossy);
}
void members(auto& coder, Scan& scan) {
    coder.each(scan.apply, scan.tables, scan.originTables, scan.asOf, scan.ranges);
}
void members(auto& coder, NoteInFlight& request) {
    coder.each(request.after, request.tables, request.untrackedNodes);
}
void members(auto& coder, HashRange& range) {
    coder.each(range.tableIndex, range.first, range.last);
}
void members(auto& coder, RangeSum& sum) {
    coder.each(sum.sum, sum.entries);
}
void members(auto& coder, SumParts& request) {
    coder.each(request.ranges);
}
void members(auto& coder, HashedRow& entry) {
    coder.each(entry.tableIndex, entry.count, entry.row);
}
void members(auto& coder, FetchedRows& fetched) {
    coder.each(fetched.entries, fetched.rest);
}
void members(auto& coder, FetchRows& request) {
    coder.each(request.ranges, request.inFlight);
}

struct Writer {
    ByteWriter out = beginSealed(format);

    void each(auto&... values) { (one(values), ...); }

    template <typename T>
    void one(T& value) {
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            out.number(static_cast<std::uint64_t>(value));
        } else if constexpr (std::is_same_v<std::remove_const_t<T>, std::string>) {
            out.text(value);
        } else if constexpr (std::is_same_v<T, TableShape>) {
            encode(out, value);
        } else if constexpr (requires { value.has_value(); }) {
            out.byte(value ? 1 : 0);
            value ? one(*value) : void();
        } else if constexpr (requires { value.index(); }) {
            out.number(value.index());
            std::visit([this](auto& held) { this->one(held); }, value);
        } else if constexpr (requires { value.second; }) {
            each(value.first, value.second);
        } else if constexpr (requires { value.clear(); }) {
            out.number(value.size());
            for (auto& item : value) {
                one(item);
            }
        } else {
            members(*this, value);
        }
    }
};

struct Reader {
    ByteReader in;

    void each(auto&... values) { (one(values), ...); }

    template <typename T>
    void one(T& value) {
        if constexpr (std::is_same_v<T, Coercion>) {
            value = in.choice(Coercion::Parsed);
        } else if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(in.number());
        } else if constexpr (std::is_same_v<T, std::string>) {
            value = in.text();
        } else if constexpr (std::is_same_v<T, TableShape>) {
            value = decodeShape(in);
        } else if constexpr (requires { value.has_value(); }) {
            in.flag() ? one(value.emplace()) : void();
        } else if constexpr (requires { value.index(); }) {
            alternative<0>(in.number(), value);
        } else if constexpr (requires { typename T::mapped_type; }) {
            for (std::size_t left = in.count(); left > 0; --left) {
                one(value[in.number()]);
            }
        } else if constexpr (requires { value.clear(); }) {
            for (std::size_t left = in.count(); left > 0; --left) {
                typename T::value_type item{};
                one(item);
                value.insert(value.end(), std::move(item));
            }
        } else {
            members(*this, value);
        }
    }

    template <std::size_t Index, typename Variant>
    void alternative(std::uint64_t index, Variant& value) {
        if constexpr (Index == std::variant_size_v<Variant>) {
            ByteReader::fail();
        } else if (index == Index) {
            one(value.template emplace<Index>());
        } else {
            alternative<Index + 1>(index, value);
        }
    }
};

std::string sealed(auto& value) {
    Writer writer;
    writer.one(value);
    return seal(std::move(writer.out));
}

template <typename T>
T unsealed(std::string_view bytes) {
    T value;
    Reader{unseal(bytes, format, what)}.one(value);
    return value;
}

} // namespace

std::string encoded(CompareRequest request) {
    return sealed(request);
}

std::string encoded(CompareReply reply) {
    return sealed(reply);
}

CompareRequest decodeCompareRequest(std::string_view bytes) {
    return unsealed<CompareRequest>(bytes);
}

CompareReply decodeCompareReply(std::string_view bytes) {
    return unsealed<CompareReply>(bytes);
}

std::string bytesInHex(std::string hex) {
    std::string bytes;
    if (!valueOf({{}, LoggedValue::Form::Blob, std::move(hex)}, bytes)) {
        ByteReader::fail();
    }
    return bytes;
}

} // namespace redoweave::comparing
