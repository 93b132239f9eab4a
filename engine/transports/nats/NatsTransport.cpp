#include "engine/base/Error.h"
#include "engine/base/SqlText.h"
#include "engine/spi/Transport.h"
#include "engine/topology/Sites.h"
#include "engine/transports/nats/BusLink.h"
#include "engine/transports/nats/BusReceiver.h"
#include "engine/transports/nats/NatsBus.h"
#include "engine/transports/nats/NatsNotices.h"
#include "engine/transports/nats/ServerConfiguration.h"

#include <charconv>

namespace redoweave {
namespace nats {
namespace {

/// Blocks, and throws Error. A sender may lack the permission, which is no failure: the stream is its receiver's.
void removeStream(const SiteLinkPlan& plan, const std::string& site) {
    const auto signal = std::make_shared<Signal>();
    const std::shared_ptr<BusConnection> connection = BusConnection::of(plan.bus, site);
    connection->watch(signal);
    std::shared_ptr<BusSocket> socket;
    for (; !(socket = connection->socket()); signal->wait(1s)) {
        if (const std::optional<Notice> trouble = connection->trouble()) {
            throw Error(*trouble);
        }
    }
    const std::string replyTo = socket->newInbox();
    const std::unique_ptr<Inbox> inbox = socket->subscribe(replyTo, signal, 0);
    const ApiRequest request = deleteStream(plan);
    socket->publish(request.subject, request.body, replyTo);
    for (const auto end = Steady::now() + 5s + 4 * socket->roundTrip(); Steady::now() < end; signal->wait(100ms)) {
        if (const std::optional<Delivery> answer = inbox->take()) {
            if (const std::optional<ApiError> error = apiErrorIn(*answer); error && !error->meansNoStream()) {
                throw Error(notices::busRefused(shownUrl(plan.bus), error->description));
            }
            return;
        }
        if (const std::optional<Notice> refusal = socket->refusal(BusSocket::Traffic::Links);
            refusal && refusal->arguments.back().find("STREAM.DELETE") != std::string::npos) {
            socket->forgetRefusal(BusSocket::Traffic::Links);
            return site == plan.fromSite ? void() : throw Error(*refusal);
        }
    }
    throw Error(notices::jetStreamSilent(shownUrl(plan.bus)));
}

class NatsTransport final : public Transport {
public:
    [[nodiscard]] bool accepts(const std::string& url) const override {
        const auto [host, port] = hostAndPortOf(url);
        std::uint16_t number = 0;
        const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), number);
        return !host.empty() && !url.ends_with('/') && error == std::errc() && end == port.data() + port.size() &&
               (url.find("://") == std::string::npos || sql::fits(url, "nats://*") || sql::fits(url, "tls://*"));
    }
    [[nodiscard]] const char* urlHelp() const override { return notices::natsUrlHelp; }

    [[nodiscard]] std::unique_ptr<Link> openLink(const SiteLinkPlan& plan, const Clock& clock) const override {
        return std::make_unique<BusLink>(plan, clock);
    }
    [[nodiscard]] std::unique_ptr<Stage> openReceiver(const SiteLinkPlan& plan, Queue& destination,
                                                      EventLog& events) const override {
        return std::make_unique<BusReceiver>(plan, destination, events);
    }
    void removeLink(const SiteLinkPlan& plan, const std::string& site) const override { removeStream(plan, site); }
    [[nodiscard]] std::unique_ptr<Bus> connect(const BusSpec& bus, const std::string& site,
                                               Bus::Listener listener) const override {
        return std::make_unique<NatsBus>(bus, site, std::move(listener));
    }

    [[nodiscard]] std::vector<std::string> hostsOf(const BusSpec& bus) const override {
        return mapEach(urlsOf(bus), [](const std::string& url) { return hostAndPortOf(url).first; });
    }
    [[nodiscard]] const char* configurationFile() const override { return "nats.conf"; }
    [[nodiscard]] std::string configurationOf(const BusPlan& plan) const override {
        return serverConfigurationOf(plan);
    }
};

} // namespace
} // namespace nats

const Transport& natsTransport() { // NOLINT(misc-use-internal-linkage): the registry declares it
    static const nats::NatsTransport transport;
    return transport;
}

} // namespace redoweave
