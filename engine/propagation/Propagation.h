#pragma once

#include "engine/queue/Queue.h"
#include "engine/queue/Stage.h"
#include "engine/transport/Link.h"

namespace redoweave {

/// Copies each lane of one queue to a link, from where the far end says that it stands. It keeps no position that
/// matters: after any loss on either side the feedback sets it right.
///
/// The way back stays open while it is switched off, so that what was already sent can be released.
class Propagation final : public Stage {
public:
    Propagation(const PropagationSpec& spec, bool enabled, const Queue& source, std::unique_ptr<Link> link,
                EventLog& events);

    [[nodiscard]] PropagationStatus status() const;

private:
    enum class Outcome { Idle, Sent, Full };

    Duration step() override;
    void rest() override;
    Outcome forward(Lane& lane);
    Feedback listen(Lane& lane);

    std::string m_destination;
    std::vector<Lane*> m_lanes;
    std::unique_ptr<Link> m_link;
    std::map<const Lane*, Heartbeat> m_lastHeartbeats;
};

} // namespace redoweave
