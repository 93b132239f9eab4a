#pragma once

#include "engine/features/forecast/Forecast.h"
#include "ui/features/history/RecentHistory.h"

#include <QString>

/// Forecasts as the panes show them: cached for each snapshot, in words, and as a line in a chart.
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

/// Whether the forecast backlog exceeds a second's inflow within `seconds`, so that a line for it shows something.
bool isWorthPlotting(const Forecast& forecast, double seconds);

/// The forecast backlog over `span`, which begins at the forecast's time. `ifPaused` assumes that nothing drains it.
std::vector<ChartPoint> forecastLine(const Forecast& forecast, TimeSpan span, bool inBytes, bool ifPaused);

} // namespace redoweave::ui
