#pragma once

#include "engine/api/Snapshot.h"
#include "engine/features/history/HistoryCommands.h"

namespace redoweave {

/// Identifies a charted series: a metric of an element and, for staleness, an origin.
struct SeriesKey {
    Series::Metric metric = Series::Metric::BacklogMessages;
    std::string element;
    std::string origin;

    auto operator<=>(const SeriesKey&) const = default;
};

struct MetricSample {
    SeriesKey key;
    double value = 0;
};

/// The figures of a snapshot that are charted. For `Rate` the value is the count of messages so far, and for
/// `QueueSpill` the bytes that are on disk only.
std::vector<MetricSample> samplesOf(const Snapshot& snapshot);

} // namespace redoweave
