#pragma once

#include "engine/base/Notice.h"
#include "engine/base/Signal.h"
#include "engine/topology/Topology.h"

#include <memory>

namespace redoweave::nats {

/// A message from the server.
struct Delivery {
    std::string subject;
    std::string replyTo;
    std::string bytes;
    std::string status; ///< Set if the server itself speaks, as with "503" for a request that nobody listens to.
    Time received;
};

/// A subscription, with the messages that wait in it. It lasts no longer than its BusSocket's connection. Thread-safe.
class Inbox {
public:
    virtual ~Inbox() = default;

    /// The oldest message, without waiting.
    virtual std::optional<Delivery> take() = 0;
};

/// One TCP connection to a NATS server, and the only code that calls the client library. Once closed it stays so:
/// BusConnection opens the next. Thread-safe.
class BusSocket {
public:
    /// The two kinds of traffic that a server's permissions may refuse apart.
    enum class Traffic { Links, Calls };

    /// Blocks for up to `timeout`, and throws Error. `changed` is raised when it closes or the server refuses a
    /// subject. The bus must have been resolved().
    BusSocket(BusSpec bus, std::string site, Duration timeout, SignalPtr changed);
    ~BusSocket();
    BusSocket(const BusSocket&) = delete;
    BusSocket& operator=(const BusSocket&) = delete;

    /// Does not wait for the server. A failure closes the connection, and loses the message like any other in flight.
    void publish(const std::string& subject, std::string_view bytes, const std::string& replyTo = {});
    /// Raises `signal` for each message. While more than `mostBytes` wait, the oldest are dropped.
    std::unique_ptr<Inbox> subscribe(const std::string& subject, SignalPtr signal, std::size_t mostBytes);
    /// A subject for the server's answers that nobody else has.
    [[nodiscard]] std::string newInbox() const;

    /// Pings the server, and blocks. Returns whether it has been heard within `timeout`, by its pong or otherwise.
    bool isAlive(Duration timeout);
    void close();
    [[nodiscard]] bool isClosed() const;

    /// The latest subject of that traffic which the server has refused.
    [[nodiscard]] std::optional<Notice> refusal(Traffic traffic) const;
    void forgetRefusal(Traffic traffic);
    /// The most bytes that one message can have.
    [[nodiscard]] std::size_t longestMessage() const;
    /// An estimate from how long it took to connect, which is rather too high than too low.
    [[nodiscard]] Duration roundTrip() const { return m_roundTrip; }

private:
    struct Shared;
    class Subscription;

    void check(int status) const;

    BusSpec m_bus;
    std::string m_site;
    std::shared_ptr<Shared> m_shared;
    Duration m_roundTrip{0};
    std::size_t m_longestMessage = 0;
};

} // namespace redoweave::nats
