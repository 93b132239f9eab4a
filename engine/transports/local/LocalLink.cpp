#include "engine/spi/Transport.h"

namespace redoweave {
namespace {

/// Calls go straight to the destination's lanes, and chunks are not copied.
class LocalLink final : public Link {
public:
    explicit LocalLink(Queue& destination) : m_destination(destination) {}

    void watch(const std::string& capture, SignalPtr signal) override {
        m_destination.transitLane(capture).watchAsProducer(std::move(signal));
    }
    void send(const Heartbeat& heartbeat) override {
        m_destination.transitLane(heartbeat.stream.capture).receiveHeartbeat(heartbeat);
    }
    bool send(const std::string& capture, const ChunkPtr& chunk) override {
        return m_destination.transitLane(capture).offer(chunk);
    }
    Feedback feedback(const std::string& capture) override { return m_destination.transitLane(capture).feedback(); }
    FlowControl flowControl(const std::string& capture) override {
        return m_destination.transitLane(capture).flowControl();
    }

private:
    Queue& m_destination;
};

} // namespace

std::unique_ptr<Link> localLinkTo(Queue& destination) {
    return std::make_unique<LocalLink>(destination);
}

} // namespace redoweave
