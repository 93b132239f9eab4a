#pragma once

#include "engine/features/forecast/Forecast.h"

namespace redoweave {

/// A fluid model of one subscriber's backlog, from which these pure functions project a piecewise linear curve. Rates
/// are messages a second, and times are seconds from now.
struct BacklogModel {
    double backlog = 0;
    double inflow = 0;
    double outflow = 0; ///< Applies while the schedule's window is open and there is a backlog.
    /// The first window, which may be open already, and the period. Infinity means never.
    double opens = 0;
    double closes = 0;
    double every = 0;
};

/// The corners of the backlog's curve, for a year or 400 windows, whichever ends first.
std::vector<Forecast::Point> curveOf(const BacklogModel& model);

/// When the curve first reaches `level`; and when it is first empty after `after`, or earlier if it stays empty.
std::optional<double> timeToRise(const std::vector<Forecast::Point>& curve, double level);
std::optional<double> timeToEmpty(const std::vector<Forecast::Point>& curve, double after);

/// The curve up to a time.
std::vector<Forecast::Point> cutAt(std::vector<Forecast::Point> curve, double seconds);
/// The curve up to where it first reaches `level`.
std::vector<Forecast::Point> cappedAt(std::vector<Forecast::Point> curve, double level);

} // namespace redoweave
