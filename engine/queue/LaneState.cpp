#include "engine/queue/LaneState.h"

#include "engine/base/Bytes.h"

namespace redoweave {
namespace {

constexpr std::uint8_t stateFormat = 1;

void put(ByteWriter& out, const Position& position) {
    out.number(position.scn);
    out.number(position.part);
}

Position getPosition(ByteReader& in) {
    return {in.number(), static_cast<std::uint32_t>(in.number())};
}

void put(ByteWriter& out, const LaneOffset& offset) {
    put(out, offset.position);
    out.number(offset.messages);
    out.number(offset.bytes);
}

LaneOffset getOffset(ByteReader& in) {
    return {getPosition(in), in.number(), in.number()};
}

} // namespace

void encode(ByteWriter& out, const Heartbeat& heartbeat) {
    out.fixed(heartbeat.stream.id);
    out.text(heartbeat.stream.origin);
    out.text(heartbeat.stream.capture);
    out.text(heartbeat.stream.encoding);
    out.number(heartbeat.scn);
    out.fixed(heartbeat.run);
    out.time(heartbeat.time);
    out.number(heartbeat.earliest);
    out.texts({heartbeat.firstCopyFor.begin(), heartbeat.firstCopyFor.end()});
    out.number(heartbeat.kept.size());
    for (const auto& [apply, scn] : heartbeat.kept) {
        out.text(apply);
        out.number(scn);
    }
}

Heartbeat decodeHeartbeat(ByteReader& in) {
    Heartbeat heartbeat{{in.fixed(), std::string(in.text()), std::string(in.text()), std::string(in.text())},
                        in.number(),
                        in.fixed(),
                        in.time(),
                        in.number()};
    for (std::string& apply : in.texts()) {
        heartbeat.firstCopyFor.insert(std::move(apply));
    }
    for (std::size_t left = in.count(); left > 0; --left) {
        const std::string apply(in.text());
        heartbeat.kept[apply] = in.number();
    }
    return heartbeat;
}

std::string encodeLaneState(const LaneState& state) {
    ByteWriter out = beginSealed(stateFormat);
    encode(out, state.heartbeat);
    put(out, state.base);
    put(out, state.floor);
    put(out, state.head);
    out.fixed(state.headRun);
    out.number(state.transactions);
    out.text(state.checkpoint);
    out.number(state.sourceMark);
    out.fixed(state.rules);
    out.number(state.subscriptions.size());
    for (const auto& [name, subscription] : state.subscriptions) {
        out.text(name);
        put(out, subscription.at);
        put(out, subscription.furthest);
        out.number(subscription.taken);
        out.time(subscription.oldest.value_or(Time()));
        out.byte(subscription.placed ? 1 : 0);
    }
    out.number(state.deliveries.size());
    for (const auto& [apply, delivery] : state.deliveries) {
        out.text(apply);
        out.number(delivery.synced);
        out.fixed(delivery.servedCopy);
    }
    return seal(std::move(out));
}

LaneState decodeLaneState(std::string_view record, std::string_view source) {
    ByteReader in = unseal(record, stateFormat, source);
    LaneState state{decodeHeartbeat(in), getOffset(in),          getOffset(in), getOffset(in), in.fixed(),
                    in.number(),         std::string(in.text()), in.number(),   in.fixed()};
    for (std::size_t left = in.count(); left > 0; --left) {
        Subscription& subscription = state.subscriptions[std::string(in.text())];
        subscription = {getOffset(in), getPosition(in), in.number(), in.time(), in.flag()};
        if (subscription.oldest == Time()) {
            subscription.oldest.reset();
        }
    }
    for (std::size_t left = in.count(); left > 0; --left) {
        DeliveryState& delivery = state.deliveries[std::string(in.text())];
        delivery = {in.number(), in.fixed()};
    }
    return state;
}

} // namespace redoweave
