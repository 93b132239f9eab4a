#pragma once

#include "engine/spi/Bus.h"
#include "engine/transports/nats/BusSocket.h"
#include "engine/transports/nats/Turns.h"

#include <atomic>
#include <thread>

namespace redoweave::nats {

/// A site's one connection to a bus, which its links, status and commands share. A thread of its own connects, and
/// connects again, so that no user waits for the network. Thread-safe.
class BusConnection {
public:
    /// The connection that `site` has to the bus, which must have been resolved(). It closes with its last user.
    static std::shared_ptr<BusConnection> of(const BusSpec& bus, const std::string& site);

    BusConnection(BusSpec bus, std::string site);
    ~BusConnection();
    BusConnection(const BusConnection&) = delete;
    BusConnection& operator=(const BusConnection&) = delete;

    /// Has `signal` raised when socket(), trouble() or hurries() changes, or the server refuses something.
    void watch(const SignalPtr& signal);
    /// Null while there is none. On another one than before, a user must subscribe again and resend what was in flight.
    [[nodiscard]] std::shared_ptr<BusSocket> socket() const;
    /// Why there is no socket. Absent until the first attempt has ended.
    [[nodiscard]] std::optional<Notice> trouble() const;
    /// Has the server pinged, and the socket replaced if it stays silent.
    void doubt();

    /// As Bus::hurryHeartbeats(). A link acts when hurries() has changed.
    void hurryHeartbeats();
    [[nodiscard]] std::uint64_t hurries() const { return m_hurries; }

    /// Records that a site has been heard, and whether its format was wrong.
    void noteHeard(const std::string& site, std::optional<Notice> mismatch = std::nullopt);
    void notePartHeard(const std::string& site);
    [[nodiscard]] Contact contactWith(const std::string& site) const;

    /// Of the links that arrive by this connection.
    [[nodiscard]] Turns& turns() { return m_turns; }

private:
    void run(const std::stop_token& stop);
    void supervise(BusSocket& socket, const std::stop_token& stop);
    void show(std::shared_ptr<BusSocket> socket, std::optional<Notice> trouble);
    void wakeWatchers();

    BusSpec m_bus;
    std::string m_site;
    SignalPtr m_wake = std::make_shared<Signal>();
    Duration m_timeout; ///< For connecting and for a ping. It follows the line.
    std::atomic<bool> m_doubted = false;
    std::atomic<std::uint64_t> m_hurries = 0;
    Turns m_turns;

    mutable std::mutex m_mutex;
    std::shared_ptr<BusSocket> m_socket;
    std::optional<Notice> m_trouble;
    std::vector<std::weak_ptr<Signal>> m_watchers;
    std::map<std::string, Contact> m_contacts;
    std::jthread m_thread;
};

} // namespace redoweave::nats
