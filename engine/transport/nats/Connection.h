#pragma once

#include "engine/topology/Topology.h"

#include <functional>
#include <memory>

namespace redoweave::nats {

/// A subject of one topology, such as redoweave.NAME.status.SITE. An empty name stands for any.
std::string subjectOf(const BusSpec& bus, std::string_view kind, const std::vector<std::string>& names);

struct Delivery {
    std::string bytes;
    std::string subject;
    std::string replyTo;
    Time received;
};

/// Gives what comes next, or nothing after a fifth of a second. Throws Error. Its connection must outlive it.
using Receive = std::function<std::optional<Delivery>()>;

/// One connection to a bus, which is never taken up again: after it has thrown, open another. Thread-safe. Its
/// functions throw Error.
class Connection {
public:
    /// The bus must have been resolved(). `user` tells an operator whose connection it is.
    Connection(BusSpec bus, const std::string& user);
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// The most bytes that one message can have.
    [[nodiscard]] std::size_t longestMessage() const;

    /// Plain messages, which reach only those who listen at the time.
    void publish(const std::string& subject, std::string_view bytes);
    Receive subscribe(const std::string& subject);
    /// Nothing where nobody answers in time.
    std::optional<std::string> request(const std::string& subject, std::string_view bytes, Duration patience);

    /// Makes the JetStream stream that keeps a subject's messages until one consumer has taken them, if there is none.
    void provideStream(const std::string& subject);
    /// Deletes that stream, if there is one.
    void deleteStream(const std::string& subject);
    /// Returns false where the stream is full.
    bool store(const std::string& subject, std::string_view bytes);
    /// Each message comes once at most.
    Receive consume(const std::string& subject);

private:
    struct Handles;

    void check(int status, int streamCode = 0) const;

    BusSpec m_bus;
    std::unique_ptr<Handles> m_handles;
};

} // namespace redoweave::nats
