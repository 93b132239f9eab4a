#include "engine/features/forecast/BacklogCurve.h"

#include <algorithm>

namespace redoweave {
namespace {

constexpr double horizon = 365 * 86400.0;
constexpr int mostWindows = 400;

} // namespace

std::vector<Forecast::Point> curveOf(const BacklogModel& model) {
    std::vector<Forecast::Point> curve{{0, model.backlog}};
    const auto runUntil = [&](double time, double slope) {
        const Forecast::Point from = curve.back();
        const double span = std::min(time, horizon) - from.seconds;
        if (span <= 0) {
            return;
        }
        if (from.messages > 0 && from.messages + slope * span < 0) {
            curve.push_back({from.seconds - from.messages / slope, 0});
        }
        curve.push_back({from.seconds + span, std::max(from.messages + slope * span, 0.0)});
    };
    double shift = 0;
    for (int window = 0; window < mostWindows && curve.back().seconds < horizon; ++window) {
        runUntil(model.opens + shift, model.inflow);
        runUntil(model.closes + shift, model.inflow - model.outflow);
        shift += model.every;
    }
    return curve;
}

std::optional<double> timeToRise(const std::vector<Forecast::Point>& curve, double level) {
    const auto above =
        std::ranges::find_if(curve, [&](const Forecast::Point& point) { return point.messages >= level; });
    if (above == curve.end() || above == curve.begin()) {
        return above == curve.end() ? std::nullopt : std::optional(0.0);
    }
    const Forecast::Point& below = *std::prev(above);
    return below.seconds +
           (above->seconds - below.seconds) * (level - below.messages) / (above->messages - below.messages);
}

std::optional<double> timeToEmpty(const std::vector<Forecast::Point>& curve, double after) {
    for (auto point = curve.begin(); point != curve.end(); ++point) {
        const bool staysEmpty = point + 1 != curve.end() && point[1].messages <= 0;
        if (point->messages <= 0 && (point->seconds > after || staysEmpty)) {
            return point->seconds;
        }
    }
    return std::nullopt;
}

std::vector<Forecast::Point> cutAt(std::vector<Forecast::Point> curve, double seconds) {
    const auto later =
        std::ranges::find_if(curve, [&](const Forecast::Point& point) { return point.seconds > seconds; });
    if (later != curve.begin() && later != curve.end()) {
        const Forecast::Point& earlier = *std::prev(later);
        const double share = (seconds - earlier.seconds) / (later->seconds - earlier.seconds);
        *later = {seconds, earlier.messages + share * (later->messages - earlier.messages)};
        curve.erase(later + 1, curve.end());
    }
    return curve;
}

std::vector<Forecast::Point> cappedAt(std::vector<Forecast::Point> curve, double level) {
    if (const std::optional<double> time = timeToRise(curve, level)) {
        std::erase_if(curve, [&](const Forecast::Point& point) { return point.seconds >= *time; });
        curve.push_back({*time, level});
    }
    return curve;
}

} // namespace redoweave
