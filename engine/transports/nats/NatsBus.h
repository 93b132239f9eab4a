#pragma once

#include "engine/base/PooledTask.h"
#include "engine/spi/Bus.h"
#include "engine/transports/nats/BusConnection.h"
#include "engine/transports/nats/Wire.h"

namespace redoweave::nats {

/// Status and commands as plain NATS messages, under subjects that name both sites. A long message goes in parts, each
/// with a receipt, so that it neither floods a slow line nor begins again after a drop. Thread-safe.
class NatsBus final : public Bus {
public:
    NatsBus(BusSpec bus, std::string site, Listener listener);

    bool send(const std::string& site, std::string_view bytes, const std::stop_token& stop) override;
    [[nodiscard]] std::optional<Notice> trouble() const override;
    [[nodiscard]] Contact contactWith(const std::string& site) const override {
        return m_connection->contactWith(site);
    }
    void hurryHeartbeats() override { m_connection->hurryHeartbeats(); }
    void doubt() override { m_connection->doubt(); }

private:
    using CallId = std::pair<std::string, std::uint64_t>; ///< The other site, and CallPart::call.

    struct Outgoing {
        std::uint64_t received = 0;
        Signal receipt;
    };
    struct Incoming {
        std::string bytes;
        std::uint64_t received = 0; ///< Stays when the message is whole, so that repeated parts are known as such.
        Steady::time_point heard;
    };

    /// The socket on which answers can come, or null.
    std::shared_ptr<BusSocket> attached();
    bool sendParts(const CallId& id, std::string_view whole, Outgoing& outgoing, const std::stop_token& stop);
    Duration receive();
    void take(const std::string& from, wire::CallPart part);

    BusSpec m_bus;
    std::string m_site;
    Listener m_listener;
    SignalPtr m_signal = std::make_shared<Signal>();
    std::shared_ptr<BusConnection> m_connection;

    std::mutex m_mutex;
    std::shared_ptr<BusSocket> m_socket;
    std::shared_ptr<Inbox> m_inbox;
    Steady::time_point m_subscribedAt;
    std::map<CallId, Outgoing> m_outgoing;

    std::map<CallId, Incoming> m_incoming; ///< Only the task uses it.
    PooledTask m_task;
};

} // namespace redoweave::nats
