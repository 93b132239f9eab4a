#include "engine/transports/local/LocalLink.h"

namespace redoweave {

void LocalLink::watch(const std::string& capture, SignalPtr signal) {
    m_destination.transitLane(capture).watchAsProducer(std::move(signal));
}

void LocalLink::send(const Heartbeat& heartbeat) {
    m_destination.transitLane(heartbeat.stream.capture).receiveHeartbeat(heartbeat);
}

bool LocalLink::send(const std::string& capture, const ChunkPtr& chunk) {
    return m_destination.transitLane(capture).offer(chunk);
}

Feedback LocalLink::feedback(const std::string& capture) {
    return m_destination.transitLane(capture).feedback();
}

FlowControl LocalLink::flowControl(const std::string& capture) {
    return m_destination.transitLane(capture).flowControl();
}

} // namespace redoweave
