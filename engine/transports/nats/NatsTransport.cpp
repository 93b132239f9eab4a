#include "engine/base/Error.h"
#include "engine/base/SqlText.h"
#include "engine/spi/Transport.h"
#include "engine/transports/nats/BusLink.h"
#include "engine/transports/nats/BusReceiver.h"
#include "engine/transports/nats/NatsNotices.h"

namespace redoweave {
namespace nats {
namespace {

/// Status and commands as plain NATS messages: sealed, compressed records, under subjects that end in a site's name.
class NatsBus final : public Bus {
public:
    NatsBus(const BusSpec& bus, const std::string& site) : m_bus(bus), m_connection(bus, site) {}

    void publishStatus(const std::string& site, std::string_view bytes) override {
        m_connection.publish(subjectOf(m_bus, "status", {site}), wire::packed(bytes));
    }
    Receive subscribeToStatus() override { return subscribe("status", ""); }
    std::optional<std::string> request(const std::string& site, std::string_view bytes, Duration timeout) override {
        const std::optional<std::string> answer =
            m_connection.request(subjectOf(m_bus, "command", {site}), wire::packed(bytes), timeout);
        return answer ? std::optional(wire::unpacked(*answer, site)) : std::nullopt;
    }
    Receive subscribeToRequests(const std::string& site) override { return subscribe("command", site); }
    bool reply(const Delivery& request, std::string_view bytes) override {
        const std::string record = wire::packed(bytes);
        if (record.size() > m_connection.longestMessage()) {
            return false;
        }
        m_connection.publish(request.replyTo, record);
        return true;
    }

private:
    Receive subscribe(std::string_view kind, const std::string& site) {
        return [receive = m_connection.subscribe(subjectOf(m_bus, kind, {site}))] {
            std::optional<Delivery> delivery = receive();
            if (delivery) {
                delivery->subject = lastNameIn(delivery->subject);
                try {
                    delivery->bytes = wire::unpacked(delivery->bytes, delivery->subject);
                } catch (const Error& error) {
                    delivery->bytes.clear();
                    delivery->refusal = error.notice();
                }
            }
            return delivery;
        };
    }

    BusSpec m_bus;
    BusConnection m_connection;
};

class NatsTransport final : public Transport {
public:
    [[nodiscard]] bool accepts(const std::string& url) const override {
        return !url.ends_with('/') && !url.ends_with('@') &&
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
    void removeLink(const SiteLinkPlan& plan, const std::string& site) const override {
        BusConnection(plan.bus, site).deleteStream(subjectOf(plan.bus, "data", plan.names()));
    }
    [[nodiscard]] std::unique_ptr<Bus> connect(const BusSpec& bus, const std::string& site) const override {
        return std::make_unique<NatsBus>(bus, site);
    }
};

} // namespace
} // namespace nats

const Transport& natsTransport() { // NOLINT(misc-use-internal-linkage): the registry declares it
    static const nats::NatsTransport transport;
    return transport;
}

} // namespace redoweave
