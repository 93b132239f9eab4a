#pragma once

#include "engine/runtime/Engine.h"
#include "engine/runtime/fleet/CrossSiteBarriers.h"
#include "engine/runtime/fleet/PeerRegistry.h"

namespace redoweave {

/// A Client for a whole multi-site topology, on top of one site's Engine: snapshots cover every site, and a command
/// goes to its element's site. Thread-safe. It runs two threads for each bus, and one that follows changes of buses.
class FleetClient final : public Client {
public:
    struct Options {
        std::string site;
        bool running = false; ///< If false, no bus is used, and commands for other sites are refused.
        bool acceptsDeploy = false;
    };

    /// The engine must outlive this object.
    FleetClient(Engine& engine, Options options);
    ~FleetClient() override;

    /// Blocks until the other sites' status is current, if this site has not been listening: see StatusPollPolicy.
    Snapshot snapshot() override;
    Answer execute(const Command& command) override;

private:
    /// This site's two stages on one bus.
    struct BusEndpoint {
        BusEndpoint(FleetClient& fleet, const BusSpec& bus, bool relays);
        ~BusEndpoint();

        StatusExchange exchange;
        CommandResponder responder;
    };
    using BusEndpoints = std::vector<std::shared_ptr<BusEndpoint>>;

    void adopt();
    void followBuses(const std::stop_token& stop);
    Beacon beacon();
    /// Asks for the other sites' status, and returns whether the peer registry is current.
    bool listen();
    void onBeacon(Beacon beacon, StatusExchange& heardBy);
    std::optional<std::string> serve(const BusSpec& bus, const std::string& site, std::string_view request);
    Answer executeAt(const std::string& site, const Command& command);
    Answer executeHere(const Command& command);
    Answer executeForPeer(const Command& command);
    void refuseToStrandOthers(const Topology& next);
    Answer deploy(const command::Deploy& command);
    std::vector<QueuedError> gatherErrors(const Command& command);
    BarrierState extendBarrier(std::uint64_t barrier, BarrierState state, const Topology& topology);
    std::string relay(const std::string& site, std::string_view request);

    Engine& m_engine;
    Options m_options;
    std::uint64_t m_run;
    std::atomic<std::uint64_t> m_beacons = 0;
    EventLog m_unlogged{Clock::system()}; ///< Never read: an endpoint's state shows in its site's status.
    std::mutex m_deployMutex;
    CrossSiteBarriers m_crossSite;

    std::mutex m_mutex;
    Topology m_topology;
    std::string m_revision;
    PeerRegistry m_peers;
    std::optional<Steady::time_point> m_duplicateHeard;
    BusEndpoints m_endpoints;

    /// Endpoints are replaced on this thread, since the command that changes the buses may have come in at one.
    Signal m_wake;
    std::jthread m_busFollower;
};

} // namespace redoweave
