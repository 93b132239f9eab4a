#pragma once

#include "engine/inspect/forecast/Forecast.h"

namespace redoweave {

/// One subscriber's backlog as a fluid. Rates are messages a second.
struct Basin {
    double backlog = 0;
    double inflow = 0;
    double outflow = 0; ///< While its window is open and it has a backlog.
    /// Its first window, which may have opened already. Infinite times never come.
    double opens = 0;
    double closes = 0;
    double every = 0;
};

/// The corners of the backlog's line, for a year or some hundred windows.
std::vector<Forecast::Point> courseOf(const Basin& basin);

/// When a line first comes up to a level, or down to it.
std::optional<double> timeToRise(const std::vector<Forecast::Point>& course, double level);
std::optional<double> timeToEmpty(const std::vector<Forecast::Point>& course, double after);

/// The line up to a time.
std::vector<Forecast::Point> cutAt(std::vector<Forecast::Point> course, double seconds);
/// The line as far as it goes before it reaches a level.
std::vector<Forecast::Point> cappedAt(std::vector<Forecast::Point> course, double level);

} // namespace redoweave
