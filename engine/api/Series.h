#pragma once

#include "engine/base/Clock.h"

#include <string>
#include <vector>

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
        HeldLog
    };

    Metric metric = Metric::BacklogMessages;
    std::string element;
    std::string origin; ///< For staleness.
    std::vector<Time> times;
    std::vector<double> values;
    std::vector<std::int64_t> seconds; ///< The span that each value covers. No engine ran between the spans.
};

} // namespace redoweave
