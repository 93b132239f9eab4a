#pragma once

#include "engine/spi/SiteLinkPlan.h"
#include "engine/transports/nats/BusSocket.h"

/// The requests that a link makes of JetStream, and the reading of its answers. The client library's own calls for
/// these would each block a thread, so they go as plain messages.
namespace redoweave::nats {

struct ApiRequest {
    std::string subject;
    std::string body;
};

ApiRequest createStream(const SiteLinkPlan& link);
ApiRequest updateStream(const SiteLinkPlan& link);
ApiRequest deleteStream(const SiteLinkPlan& link);
/// Drops the messages before a sequence number.
ApiRequest purgeStream(const SiteLinkPlan& link, std::uint64_t before);
ApiRequest createConsumer(const SiteLinkPlan& link);
ApiRequest deleteConsumer(const SiteLinkPlan& link);
/// Asks for that many more messages, whenever they come.
ApiRequest pull(const SiteLinkPlan& link, std::size_t messages);
/// Patterns for the subjects of all those requests, and of the acknowledgements.
std::vector<std::string> apiSubjectsOf(const SiteLinkPlan& link);

struct ApiError {
    int code = 0; ///< JetStream's own, or else the server's status.
    std::string description;

    [[nodiscard]] bool meansNoListener() const { return code == 503; }
    [[nodiscard]] bool meansNoStream() const { return code == 10059; }
    [[nodiscard]] bool meansFull() const { return code == 10002 || code == 10023 || code == 10077; }
};

/// The error in the answer to a request, or to a message for a stream.
std::optional<ApiError> apiErrorIn(const Delivery& answer);

/// Where a message that a consumer has delivered stands in its stream.
struct StreamPlace {
    std::uint64_t sequence = 0;
    std::uint64_t pending = 0; ///< How many follow it.
};

/// Nothing if `delivery` is no message of a stream.
std::optional<StreamPlace> placeOf(const Delivery& delivery);

} // namespace redoweave::nats
