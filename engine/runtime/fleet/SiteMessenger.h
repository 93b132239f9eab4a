#pragma once

#include "engine/base/WorkQueue.h"
#include "engine/runtime/fleet/SiteAccess.h"
#include "engine/spi/Bus.h"

#include <memory>

namespace redoweave {

/// What one site says to another, besides what their links carry. See docs/formats/wire.md.
struct SiteMessage {
    enum class Kind {
        StatusRequest, ///< `body` is empty. `run` and `number` name the last event that the sender has.
        Status,        ///< `body` is a snapshot, or a refusal. `number` counts the statuses of that `run`.
        Command,       ///< `body` is a command. `number` is random.
        Answer,        ///< `body` is the reply to the command of that `number`.
    };

    Kind kind = Kind::StatusRequest;
    std::uint64_t run = 0;
    std::uint64_t number = 0;
    std::string body; ///< As on the control socket.
};

/// Carries a site's messages to and from the other sites, over each bus that it is on and through the sites that join
/// two buses. Thread-safe. It connects at the first adopt().
class SiteMessenger {
public:
    struct Handlers {
        /// Takes a status or an answer, on a pooled thread. It must not block.
        std::function<void(const std::string& from, SiteMessage message)> onReply;
        /// Takes a request or a command, on a worker. It may block, and must not throw.
        std::function<void(const std::string& from, const SiteMessage& message)> onRequest;
    };

    SiteMessenger(std::string site, Handlers handlers) : m_site(std::move(site)), m_handlers(std::move(handlers)) {}
    ~SiteMessenger() { close(); }
    SiteMessenger(const SiteMessenger&) = delete;
    SiteMessenger& operator=(const SiteMessenger&) = delete;

    /// Joins and leaves buses as the topology says. A message that is being handled is still answered the way it came.
    void adopt(std::shared_ptr<const SiteAccess> access);
    /// Waits for the handlers that are running. None is called afterwards, and nothing is sent.
    void close();

    /// As Bus::send(). A handler's message for the site that it is serving goes back the way that the request came.
    bool send(const std::string& site, const SiteMessage& message);
    /// Runs `job` on a worker, for a caller that must not block.
    void post(std::function<void()> job);

    /// As in Bus, over all buses.
    [[nodiscard]] std::optional<Notice> trouble() const;
    void hurryHeartbeats() const;
    /// As in Bus, for the bus and the first step on the way to a site.
    [[nodiscard]] Contact contactWith(const std::string& site) const;
    void doubt(const std::string& site) const;

private:
    struct Way {
        std::shared_ptr<Bus> bus; ///< Null if there is none.
        std::string next;
    };

    [[nodiscard]] Way wayTo(const std::string& site) const;
    [[nodiscard]] std::vector<std::shared_ptr<Bus>> buses() const;
    void receive(const std::string& url, const std::string& neighbour, std::string bytes);
    void work(const std::string& neighbour, std::function<void()> job);

    std::string m_site;
    Handlers m_handlers;
    std::stop_source m_stop;

    mutable std::mutex m_mutex;
    std::shared_ptr<const SiteAccess> m_access;
    std::vector<std::pair<BusSpec, std::shared_ptr<Bus>>> m_buses;
    std::map<std::string, std::size_t> m_jobs;                        ///< By neighbour, those that wait or run.
    std::map<std::thread::id, std::pair<std::string, Way>> m_serving; ///< Each worker's requester, and the way back.
    std::unique_ptr<WorkQueue> m_workers = std::make_unique<WorkQueue>(16);
};

} // namespace redoweave
