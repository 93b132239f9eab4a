#include "engine/queue/LaneState.h"

#include "engine/base/MemberCoding.h"

namespace redoweave {

constexpr std::uint8_t stateFormat = 1;

void members(auto& io, LaneOffset& offset) {
    code(io, offset.position.scn, offset.position.part, offset.messages, offset.bytes);
}

void members(auto& io, Heartbeat& beat) {
    code(io, Fixed{beat.stream.id}, beat.stream.origin, beat.stream.capture, beat.stream.encoding, beat.scn,
         Fixed{beat.run}, beat.time, beat.earliest, beat.firstCopyFor, beat.kept);
}

void members(auto& io, Subscription& subscription) {
    Time oldest = subscription.oldest.value_or(Time());
    code(io, subscription.at, subscription.furthest.scn, subscription.furthest.part, subscription.taken, oldest,
         subscription.placed);
    if (isReader<decltype(io)> && oldest != Time()) {
        subscription.oldest = oldest;
    }
}

void members(auto& io, DeliveryState& delivery) {
    code(io, delivery.synced, Fixed{delivery.servedCopy});
}

void members(auto& io, CopySpan& copy) {
    code(io, copy.start, copy.end, copy.applies, copy.next);
}

void members(auto& io, LaneState& state) {
    code(io, state.heartbeat, state.base, state.floor, state.head, Fixed{state.headRun}, state.transactions,
         state.checkpoint, state.sourceMark, Fixed{state.rules}, state.subscriptions, state.deliveries);
    if (hasMore(io, !state.copies.empty())) {
        code(io, state.copies);
    }
}

void LaneState::noteChunk(const LaneOffset& start, const LaneOffset& end, const ChunkHeader& header) {
    std::erase_if(
        copies, [&](const CopySpan& copy) { return copy.start.bytes >= start.bytes || copy.end.bytes <= floor.bytes; });
    const bool adjoins = !copies.empty() && copies.back().end.bytes >= start.bytes;
    if (adjoins) {
        copies.back().end = start;
        copies.back().next = header.time;
    }
    if (!header.copy) {
        return;
    }
    std::vector<std::string> applies =
        mapEach(header.copy->requests, [](const auto& request) { return request.first; });
    if (adjoins && copies.back().applies == applies) {
        copies.back().end = end;
    } else {
        copies.push_back({start, end, std::move(applies)});
    }
}

void encode(ByteWriter& out, const Heartbeat& heartbeat) {
    code(out, heartbeat);
}

Heartbeat decodeHeartbeat(ByteReader& in) {
    return decoded<Heartbeat>(in);
}

std::string encodeLaneState(const LaneState& state) {
    return sealed(stateFormat, state);
}

LaneState decodeLaneState(std::string_view record, std::string_view source) {
    return unsealed<LaneState>(record, stateFormat, source);
}

} // namespace redoweave
