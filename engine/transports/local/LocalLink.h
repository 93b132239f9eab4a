#pragma once

#include "engine/queue/Queue.h"
#include "engine/spi/Link.h"

namespace redoweave {

/// A Link to a queue in this process, which must outlive it. Calls go straight to the lanes; chunks are not copied.
class LocalLink final : public Link {
public:
    explicit LocalLink(Queue& destination) : m_destination(destination) {}

    void watch(const std::string& capture, SignalPtr signal) override;
    void send(const Heartbeat& heartbeat) override;
    bool send(const std::string& capture, const ChunkPtr& chunk) override;
    Feedback feedback(const std::string& capture) override;
    FlowControl flowControl(const std::string& capture) override;

private:
    Queue& m_destination;
};

} // namespace redoweave
