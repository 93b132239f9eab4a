#pragma once

#include "engine/spi/Bus.h"
#include "engine/topology/Topology.h"

#include <memory>

namespace redoweave::nats {

/// A subject of one topology, such as redoweave.NAME.status.SITE. An empty name stands for any.
std::string subjectOf(const BusSpec& bus, std::string_view kind, const std::vector<std::string>& names);
/// The name that the last token of such a subject stands for. Empty if subjectOf() could not have made it.
std::string lastNameIn(std::string_view subject);

/// A connection to a NATS bus, for plain messages and JetStream. It never reconnects: after it has thrown, open
/// another. Thread-safe. Its functions may block on the server, and throw Error.
class BusConnection {
public:
    /// The bus must have been resolved(). `user` tells an operator whose connection it is.
    BusConnection(BusSpec bus, const std::string& user);
    ~BusConnection();
    BusConnection(const BusConnection&) = delete;
    BusConnection& operator=(const BusConnection&) = delete;

    /// The most bytes that one message can have.
    [[nodiscard]] std::size_t longestMessage() const;

    /// Plain messages, which reach only those who listen at the time.
    void publish(const std::string& subject, std::string_view bytes);
    Receive subscribe(const std::string& subject);
    /// Returns the reply, or nothing if nobody answers within `patience`.
    std::optional<std::string> request(const std::string& subject, std::string_view bytes, Duration patience);

    /// Creates, if it is missing, the JetStream stream that keeps a subject's messages until one consumer takes them.
    void provideStream(const std::string& subject);
    /// Deletes the subject's stream, if there is one.
    void deleteStream(const std::string& subject);
    /// Publishes to the subject's stream and waits for the acknowledgement. Returns false if the stream is full.
    bool store(const std::string& subject, std::string_view bytes);
    /// Reads the subject's stream. Each message is delivered at most once.
    Receive consume(const std::string& subject);

private:
    struct Handles;

    void check(int status, int streamCode = 0) const;

    BusSpec m_bus;
    std::unique_ptr<Handles> m_handles;
};

} // namespace redoweave::nats
