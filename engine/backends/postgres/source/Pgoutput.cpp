#include "engine/backends/postgres/source/Pgoutput.h"

namespace redoweave::postgres {
namespace {

/// The server counts from the year 2000.
constexpr Time serverEpoch{std::chrono::seconds(946'684'800)};

} // namespace

std::string WireReader::name() {
    const std::string_view text = m_in.raw(m_in.rest().find('\0'));
    m_in.byte();
    return std::string(text);
}

Time WireReader::time() {
    return serverEpoch + Duration(number<std::int64_t>());
}

CommitRecord readBegin(std::string_view message) {
    WireReader in(message.substr(1));
    return {in.number<Lsn>(), in.time(), in.number<std::uint32_t>()};
}

RelationMessage readRelation(WireReader& in) {
    RelationMessage relation{in.number<Oid>(), in.name(), in.name(), in.letter()};
    for (auto left = in.number<std::uint16_t>(); left > 0; --left) {
        relation.fields.push_back({in.letter() != 0, in.name(), in.number<Oid>(), in.number<std::int32_t>()});
    }
    return relation;
}

void readTuple(WireReader& in, Tuple& tuple) {
    tuple.resize(in.number<std::uint16_t>());
    for (Datum& datum : tuple) {
        const char letter = in.letter();
        if (letter == 't') {
            datum = {Datum::State::Text, in.raw(in.number<std::uint32_t>())};
        } else if (letter == 'n' || letter == 'u') {
            datum = {letter == 'n' ? Datum::State::Null : Datum::State::Unchanged};
        } else {
            ByteReader::fail();
        }
    }
}

std::string statusMessage(Lsn received, Lsn confirmed, bool asksForReply) {
    std::string message = "r";
    const auto now = static_cast<std::uint64_t>((Clock::system().now() - serverEpoch).count());
    for (const std::uint64_t number : {received, confirmed, Lsn{0}, now}) {
        for (unsigned shift = 64; shift > 0; shift -= 8) {
            message += static_cast<char>(number >> (shift - 8));
        }
    }
    return message + static_cast<char>(asksForReply);
}

} // namespace redoweave::postgres
