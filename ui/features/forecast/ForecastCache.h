#pragma once

#include "engine/features/forecast/Forecast.h"

#include <QString>

namespace redoweave::ui {

/// Computes the forecasts of the latest snapshot on first use, and caches them until the snapshot changes.
class ForecastCache {
public:
    /// Null if there is too little data. The pointer is valid until a call with another snapshot.
    const Forecast* of(const std::string& element, const Topology& topology, const Snapshot& snapshot);

private:
    Topology m_topology;
    Forecaster m_forecaster{m_topology};
    std::optional<std::pair<Time, bool>> m_snapshot; ///< The cached snapshot's time, and whether an engine ran.
    std::map<std::string, Forecast> m_forecasts;
};

/// Says when the queue fills and when the element catches up, as it stands or if it were paused. Empty for null.
QString forecastText(const Forecast* forecast);

} // namespace redoweave::ui
