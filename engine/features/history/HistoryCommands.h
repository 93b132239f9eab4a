#pragma once

#include "engine/api/Command.h"
#include "engine/base/Clock.h"

namespace redoweave {

/// The history of one metric of one element, oldest first. `times`, `values` and `seconds` are parallel arrays.
struct Series {
    enum class Metric {
        BacklogMessages,
        BacklogBytes,
        Lag,
        Rate,
        Disabled,
        Staleness,
        QueueMemory,
        QueueSpill,
        HeldLog,
        UndeliveredMessages,
        UndeliveredBytes,
        DeliveryLag
    };

    Metric metric = Metric::BacklogMessages;
    std::string element;
    std::string origin; ///< For staleness.
    std::vector<Time> times;
    std::vector<double> values;
    std::vector<std::int64_t> seconds; ///< The span that each value covers. No engine ran between the spans.

    void fields(auto& field) {
        field("metric", metric)("element", element, Holds::Name)("origin", origin, Holds::Name)("times", times);
        field("values", values)("seconds", seconds);
    }
};

namespace command {

/// Reads the recorded metrics of this topology, downsampled to about `points` values a series.
struct ReadHistory {
    Time from;
    Time to;
    std::uint64_t points = 600;

    static constexpr CommandSpec spec{"ReadHistory", 12, 8, {RunsAt::Here, Effect::Reads}};
    void fields(auto& field) { field("from", from)("to", to)("points", points); }
    std::vector<Series> run(FeatureContext& engine) const;
};

} // namespace command
} // namespace redoweave
