#include "engine/base/RateLimiter.h"
#include "engine/spi/Transport.h"

namespace redoweave {
namespace {

/// Calls go straight to the destination's lanes, and chunks are not copied.
class LocalLink final : public Link {
public:
    LocalLink(Queue& destination, std::optional<std::uint64_t> maxRate)
        : m_destination(destination), m_limiter(maxRate) {}

    void watch(const std::string& capture, SignalPtr signal) override {
        m_destination.transitLane(capture).watchAsProducer(std::move(signal));
    }
    void send(const Heartbeat& heartbeat) override {
        m_destination.transitLane(heartbeat.stream.capture).receiveHeartbeat(heartbeat);
    }
    bool send(const std::string& capture, const ChunkPtr& chunk) override {
        const bool taken = m_limiter.allows(Steady::now()) && m_destination.transitLane(capture).offer(chunk);
        m_limiter.spend(taken ? chunk->bytes().size() : 0);
        return taken;
    }
    Feedback feedback(const std::string& capture) override { return m_destination.transitLane(capture).feedback(); }
    FlowControl flowControl(const std::string& capture) override {
        return m_destination.transitLane(capture).flowControl();
    }

private:
    Queue& m_destination;
    RateLimiter m_limiter;
};

} // namespace

std::unique_ptr<Link> localLinkTo(Queue& destination, std::optional<std::uint64_t> maxRate) {
    return std::make_unique<LocalLink>(destination, maxRate);
}

} // namespace redoweave
