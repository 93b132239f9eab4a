#include "engine/features/history/MetricSamples.h"

namespace redoweave {

std::vector<MetricSample> samplesOf(const Snapshot& snapshot) {
    using enum Series::Metric;
    std::vector<MetricSample> samples;
    const auto add = [&](Series::Metric metric, const std::string& element, auto value) {
        samples.push_back({{metric, element, {}}, static_cast<double>(value)});
    };
    const auto addSubscriber = [&](const std::string& name, const auto& status) {
        add(BacklogMessages, name, status.backlog.messages);
        add(BacklogBytes, name, status.backlog.bytes);
        add(Lag, name, status.backlog.lagSeconds);
        add(Rate, name, status.messages);
        add(Disabled, name, !status.enabled || status.condition.state == State::Disabled);
    };
    const auto addDelivery = [&](const std::string& name, const Backlog& backlog) {
        add(UndeliveredMessages, name, backlog.messages);
        add(UndeliveredBytes, name, backlog.bytes);
        add(DeliveryLag, name, backlog.lagSeconds);
    };
    for (const auto& [name, capture] : snapshot.captures) {
        add(Rate, name, capture.messages);
        if (capture.heldLogBytes) {
            add(HeldLog, name, *capture.heldLogBytes);
        }
    }
    for (const auto& [name, queue] : snapshot.queues) {
        add(QueueMemory, name, queue.memory);
        // Memory counts overhead too, so it cannot be subtracted: the spilled messages are taken to be of mean size.
        const auto messages = static_cast<double>(std::max<std::uint64_t>(queue.messages, 1));
        add(QueueSpill, name, static_cast<double>(queue.bytes) * static_cast<double>(queue.spilled) / messages);
    }
    for (const auto& [name, propagation] : snapshot.propagations) {
        addSubscriber(name, propagation);
    }
    for (const auto& [name, client] : snapshot.clients) {
        addSubscriber(name, client);
        addDelivery(name, client.backlog);
    }
    for (const auto& [name, apply] : snapshot.applies) {
        addSubscriber(name, apply);
        addDelivery(name, apply.delivery.backlog);
        for (const auto& [origin, status] : apply.origins) {
            if (status.stalenessSeconds) {
                samples.push_back({{Staleness, name, origin}, *status.stalenessSeconds});
            }
        }
    }
    return samples;
}

} // namespace redoweave
