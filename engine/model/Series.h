#pragma once

#include "engine/support/Clock.h"

#include <string>
#include <vector>

namespace redoweave {

/// One figure of one element over time, oldest first. `values` is as long as `times`.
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
        HeldLog
    };

    Metric metric = Metric::BacklogMessages;
    std::string element;
    std::string origin; ///< For staleness.
    std::vector<Time> times;
    std::vector<double> values;
    std::vector<std::int64_t> seconds; ///< How long a span each value stands for. No engine ran between the spans.
};

} // namespace redoweave
