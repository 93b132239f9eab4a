#include "engine/transports/nats/JetStream.h"

#include "engine/transports/nats/Subjects.h"

#include <charconv>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace redoweave::nats {
namespace {

using Json = nlohmann::json;

ApiRequest ofStream(const char* action, const SiteLinkPlan& link, const Json& body = {}) {
    return {fmt::format("$JS.API.STREAM.{}.{}", action, streamOf(link)), body.is_null() ? "" : body.dump()};
}

ApiRequest ofConsumer(const char* action, const SiteLinkPlan& link, const Json& body = {}) {
    return {fmt::format("$JS.API.CONSUMER.{}.{}.{}", action, streamOf(link), consumerName),
            body.is_null() ? "" : body.dump()};
}

/// A message stays until it is acknowledged, however long its receiver is away.
Json configurationOf(const SiteLinkPlan& link) {
    return {{"name", streamOf(link)},
            {"subjects", Json::array({dataSubject(link)})},
            {"retention", "workqueue"},
            {"discard", "new"},
            {"storage", "file"},
            {"max_bytes", link.bus.buffer},
            {"num_replicas", link.bus.replicas}};
}

} // namespace

ApiRequest createStream(const SiteLinkPlan& link) {
    return ofStream("CREATE", link, configurationOf(link));
}

ApiRequest updateStream(const SiteLinkPlan& link) {
    return ofStream("UPDATE", link, configurationOf(link));
}

ApiRequest deleteStream(const SiteLinkPlan& link) {
    return ofStream("DELETE", link);
}

ApiRequest purgeStream(const SiteLinkPlan& link, std::uint64_t before) {
    return ofStream("PURGE", link, {{"seq", before}});
}

/// The server never delivers a message twice to one consumer in practice, as that would be out of order.
ApiRequest createConsumer(const SiteLinkPlan& link) {
    const Json configuration{{"durable_name", consumerName}, {"ack_policy", "explicit"}, {"ack_wait", 24h / 1ns}};
    return ofConsumer("DURABLE.CREATE", link, {{"stream_name", streamOf(link)}, {"config", configuration}});
}

ApiRequest deleteConsumer(const SiteLinkPlan& link) {
    return ofConsumer("DELETE", link);
}

ApiRequest pull(const SiteLinkPlan& link, std::size_t messages) {
    return ofConsumer("MSG.NEXT", link, {{"batch", messages}});
}

std::vector<std::string> apiSubjectsOf(const SiteLinkPlan& link) {
    return {ofStream("*", link).subject, ofConsumer("*", link).subject, ofConsumer("*.*", link).subject,
            fmt::format("$JS.ACK.{}.>", streamOf(link))};
}

std::optional<ApiError> apiErrorIn(const Delivery& answer) {
    if (!answer.status.empty()) {
        return ApiError{answer.status == "503" ? 503 : 0, "JetStream answers " + answer.status};
    }
    try {
        const Json json = Json::parse(answer.bytes);
        const Json error = json.value("error", Json());
        return error.is_null() ? std::nullopt
                               : std::optional(ApiError{error.value("err_code", 0), error.value("description", "")});
    } catch (const Json::exception& exception) {
        return ApiError{0, exception.what()};
    }
}

/// The reply subject is $JS.ACK.STREAM.CONSUMER.DELIVERIES.SEQUENCE.CONSUMER_SEQUENCE.TIME.PENDING. A longer form has
/// two more tokens after ACK.
std::optional<StreamPlace> placeOf(const Delivery& delivery) {
    std::vector<std::uint64_t> numbers;
    const std::string& subject = delivery.replyTo;
    for (std::size_t dot = subject.find('.'); dot != std::string::npos; dot = subject.find('.', dot + 1)) {
        std::from_chars(subject.data() + dot + 1, subject.data() + subject.size(), numbers.emplace_back());
    }
    if (!subject.starts_with("$JS.ACK.") || numbers.size() < 8) {
        return std::nullopt;
    }
    const std::size_t more = numbers.size() >= 10 ? 2 : 0;
    return StreamPlace{numbers[4 + more], numbers[7 + more]};
}

} // namespace redoweave::nats
