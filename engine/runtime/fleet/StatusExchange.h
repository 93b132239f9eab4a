#pragma once

#include "engine/queue/Stage.h"
#include "engine/spi/ReceiveThread.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// The status that a site publishes twice a second. A site on several buses repeats it on its other buses.
struct Beacon {
    std::string site;
    std::uint64_t run = 0;
    std::uint64_t number = 0;
    Snapshot snapshot; ///< The site's own elements. Its latest events are in its entry of `sites`.
};

/// Publishes a site's beacons on one bus, receives the other sites', and sends them commands. The callbacks run on the
/// stage's thread. repeat() and sendRequest() may be called from any thread.
class StatusExchange final : public Stage {
public:
    struct StatusCallbacks {
        std::function<Beacon()> beacon;
        /// Called at each step. While it returns false, the site is not subscribed to the others' status.
        std::function<bool()> shouldListen;
        std::function<void(Beacon beacon, StatusExchange& heardBy)> onBeacon;
        /// Told why a site's beacon was refused.
        std::function<void(const std::string& site, const Notice& notice)> onRefused;
    };

    StatusExchange(BusSpec bus, std::string site, StatusCallbacks callbacks, EventLog& events);

    [[nodiscard]] const BusSpec& bus() const { return m_bus; }
    void wakeUp() { wake()->raise(); }
    /// Publishes another site's beacon on this bus. A failure is ignored, since another beacon follows.
    void repeat(const Beacon& beacon);
    /// Sends a site a request, and waits up to 30 s for the reply. Throws Error.
    std::string sendRequest(const std::string& site, std::string_view request);

private:
    Duration step() override;
    void release() override;
    std::shared_ptr<Bus> connection() const;

    BusSpec m_bus;
    StatusCallbacks m_callbacks;
    mutable std::mutex m_mutex;
    std::shared_ptr<Bus> m_connection;
    std::optional<ReceiveThread> m_receiveThread;
    std::chrono::steady_clock::time_point m_nextBeacon;
};

/// Answers the commands that arrive for a site on one bus, one at a time, by calling `serve` on the stage's thread.
class CommandResponder final : public Stage {
public:
    /// Returns the reply, or nothing for a request that another site will answer.
    using Serve = std::function<std::optional<std::string>(const std::string& site, std::string_view request)>;

    /// With `forAll`, subscribes to the requests for other sites too, so that `serve` can relay them.
    CommandResponder(BusSpec bus, std::string site, bool forAll, Serve serve, EventLog& events);

private:
    Duration step() override;
    void release() override;

    BusSpec m_bus;
    bool m_forAll;
    Serve m_serve;
    std::unique_ptr<Bus> m_connection;
    Receive m_receive;
};

} // namespace redoweave
