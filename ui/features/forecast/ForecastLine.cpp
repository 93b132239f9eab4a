#include "ui/features/forecast/ForecastLine.h"

#include "engine/features/forecast/BacklogCurve.h"

#include <algorithm>

namespace redoweave::ui {

bool isWorthPlotting(const Forecast& forecast, double seconds) {
    const std::vector<Forecast::Point> curve = cutAt(forecast.curve, seconds);
    // One second's worth of changes is merely in transit.
    return std::ranges::any_of(
        curve, [&](const Forecast::Point& point) { return point.messages > std::max(forecast.inflow.messages, 1.0); });
}

std::vector<ChartPoint> forecastLine(const Forecast& forecast, TimeSpan span, bool inBytes, bool ifPaused) {
    std::vector<Forecast::Point> curve = forecast.curve;
    if (ifPaused) {
        const double start = curve.empty() ? 0 : curve.front().messages;
        const double full = forecast.limit ? forecast.limit->seconds : span.length();
        curve = {{0, start}, {full, start + full * forecast.inflow.messages}};
    }
    std::vector<ChartPoint> points;
    if (!inBytes || forecast.inflow.messages > 0) {
        const double unit = inBytes ? forecast.inflow.bytes / forecast.inflow.messages : 1;
        for (const Forecast::Point& point : cutAt(std::move(curve), span.length())) {
            points.push_back({span.from + point.seconds, point.messages * unit});
        }
    }
    return points;
}

} // namespace redoweave::ui
