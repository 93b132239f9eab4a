#pragma once

#include "engine/queue/Stage.h"
#include "engine/transport/nats/Pump.h"

namespace redoweave {

/// What one site says of itself, twice a second. A relay repeats it on its other buses.
struct Beacon {
    std::string site;
    std::uint64_t run = 0;
    std::uint64_t number = 0;
    Snapshot snapshot; ///< Of its own elements, without events.
};

/// A site's voice and ear on one bus: sends its beacons, hears the others', and asks them to run commands.
class Station final : public Stage {
public:
    struct Duties {
        std::function<Beacon()> beacon;
        /// Asked at each step. While it says no, the server sends this site no status.
        std::function<bool()> listens;
        std::function<void(Beacon beacon, Station& heardBy)> hear;
        /// Told why a beacon was refused.
        std::function<void(const std::string& subject, const Notice& notice)> refuse;
    };

    Station(BusSpec bus, std::string site, Duties duties, EventLog& events);

    [[nodiscard]] const BusSpec& bus() const { return m_bus; }
    /// Has it take a step now.
    void rouse() { wake()->raise(); }
    /// A beacon that cannot go is dropped, since another follows.
    void repeat(const Beacon& beacon);
    /// The site's reply to a request. Throws Error.
    std::string ask(const std::string& site, std::string_view request);

private:
    Duration step() override;
    void release() override;
    std::shared_ptr<nats::Connection> connection() const;

    BusSpec m_bus;
    std::string m_site;
    Duties m_duties;
    mutable std::mutex m_mutex;
    std::shared_ptr<nats::Connection> m_connection;
    std::optional<nats::Pump> m_pump;
    std::chrono::steady_clock::time_point m_nextBeacon;
};

/// Answers the requests that come for a site on one bus, one at a time.
class Attendant final : public Stage {
public:
    /// Gives the reply, or nothing for a request that is another's to answer.
    using Serve = std::function<std::optional<std::string>(const std::string& site, std::string_view request)>;

    /// With `forAll`, it hears the requests for other sites too.
    Attendant(BusSpec bus, std::string site, bool forAll, Serve serve, EventLog& events);

private:
    Duration step() override;
    void release() override;

    BusSpec m_bus;
    std::string m_site;
    bool m_forAll;
    Serve m_serve;
    std::optional<nats::Connection> m_connection;
    nats::Receive m_receive;
};

} // namespace redoweave
