#pragma once

#include "engine/inspect/forecast/Forecast.h"
#include "ui/session/History.h"

namespace redoweave::ui {

/// Whether a backlog is about to do anything worth a line: stand still and grow, or drain for a while.
bool isEventful(const Forecast& forecast, double seconds);

/// A backlog's expected line over a span that begins at the forecast's time. `ifPaused` has it grow from where it is.
std::vector<ChartPoint> continuationOf(const Forecast& forecast, TimeSpan span, bool inBytes, bool ifPaused);

} // namespace redoweave::ui
