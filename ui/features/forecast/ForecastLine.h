#pragma once

#include "engine/features/forecast/Forecast.h"
#include "ui/features/history/RecentHistory.h"

namespace redoweave::ui {

/// Whether the forecast backlog exceeds a second's inflow within `seconds`, so that a line for it shows something.
bool isWorthPlotting(const Forecast& forecast, double seconds);

/// The forecast backlog over `span`, which begins at the forecast's time. `ifPaused` assumes that nothing drains it.
std::vector<ChartPoint> forecastLine(const Forecast& forecast, TimeSpan span, bool inBytes, bool ifPaused);

} // namespace redoweave::ui
