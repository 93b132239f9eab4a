#pragma once

#include "engine/runtime/Engine.h"
#include "engine/runtime/fleet/CrossSiteBarriers.h"
#include "engine/runtime/fleet/StatusExchange.h"

namespace redoweave {

/// A Client for a multi-site topology, on top of one site's Engine: snapshots cover every site that this one sees, and
/// a command goes to its element's site. It also runs the commands of other sites, if they may give them. Thread-safe.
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

    /// Blocks until the other sites' status is current: see StatusExchange::awaitCurrent().
    Snapshot snapshot() override;
    Answer execute(const Command& command) override;

private:
    void adopt();
    [[nodiscard]] std::shared_ptr<const SiteAccess> access();
    void onReply(const std::string& from, SiteMessage message);
    void onRequest(const std::string& from, const SiteMessage& message);
    /// Sends a command to another site, and blocks for the reply.
    std::string call(const std::string& site, const Command& command);
    /// Runs another site's command, within what that site may see. Throws Error unless it may give the command.
    Answer executeFor(const std::string& caller, const Command& command);
    void requireRightTo(const std::string& site, const Command& command);
    Answer executeAt(const std::string& site, const Command& command);
    Answer executeHere(const Command& command);
    Answer executeForPeer(const Command& command);
    void refuseToStrandOthers(const Topology& next);
    Answer deploy(const command::Deploy& command);
    std::vector<QueuedError> gatherErrors(const Command& command);
    BarrierState extendBarrier(std::uint64_t barrier, BarrierState state, const Topology& topology);

    Engine& m_engine;
    Options m_options;
    std::mutex m_deployMutex;
    CrossSiteBarriers m_crossSite;

    std::mutex m_mutex;
    std::condition_variable m_answered;
    std::shared_ptr<const SiteAccess> m_access;
    std::shared_ptr<const Topology>
        m_topology; ///< The engine's. A command for a thousand members must not copy it for each.
    /// The replies that callers wait for, by site and SiteMessage::number.
    std::map<std::pair<std::string, std::uint64_t>, std::optional<std::string>> m_replies;
    bool m_closing = false;

    SiteMessenger m_messenger;
    StatusExchange m_status;
};

} // namespace redoweave
