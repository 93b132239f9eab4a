#include "engine/inspect/forecast/Course.h"

#include <algorithm>

namespace redoweave {
namespace {

constexpr double horizon = 365 * 86400.0;
constexpr int mostWindows = 400;

} // namespace

std::vector<Forecast::Point> courseOf(const BacklogModel& model) {
    std::vector<Forecast::Point> course{{0, model.backlog}};
    const auto runUntil = [&](double time, double slope) {
        const Forecast::Point from = course.back();
        const double span = std::min(time, horizon) - from.seconds;
        if (span <= 0) {
            return;
        }
        if (from.messages > 0 && from.messages + slope * span < 0) {
            course.push_back({from.seconds - from.messages / slope, 0});
        }
        course.push_back({from.seconds + span, std::max(from.messages + slope * span, 0.0)});
    };
    double shift = 0;
    for (int window = 0; window < mostWindows && course.back().seconds < horizon; ++window) {
        runUntil(model.opens + shift, model.inflow);
        runUntil(model.closes + shift, model.inflow - model.outflow);
        shift += model.every;
    }
    return course;
}

std::optional<double> timeToRise(const std::vector<Forecast::Point>& course, double level) {
    const auto above = std::find_if(course.begin(), course.end(),
                                    [&](const Forecast::Point& point) { return point.messages >= level; });
    if (above == course.end() || above == course.begin()) {
        return above == course.end() ? std::nullopt : std::optional(0.0);
    }
    const Forecast::Point& below = *std::prev(above);
    return below.seconds +
           (above->seconds - below.seconds) * (level - below.messages) / (above->messages - below.messages);
}

std::optional<double> timeToEmpty(const std::vector<Forecast::Point>& course, double after) {
    for (auto point = course.begin(); point != course.end(); ++point) {
        const bool staysEmpty = point + 1 != course.end() && point[1].messages <= 0;
        if (point->messages <= 0 && (point->seconds > after || staysEmpty)) {
            return point->seconds;
        }
    }
    return std::nullopt;
}

std::vector<Forecast::Point> cutAt(std::vector<Forecast::Point> course, double seconds) {
    const auto later = std::find_if(course.begin(), course.end(),
                                    [&](const Forecast::Point& point) { return point.seconds > seconds; });
    if (later != course.begin() && later != course.end()) {
        const Forecast::Point& earlier = *std::prev(later);
        const double share = (seconds - earlier.seconds) / (later->seconds - earlier.seconds);
        *later = {seconds, earlier.messages + share * (later->messages - earlier.messages)};
        course.erase(later + 1, course.end());
    }
    return course;
}

std::vector<Forecast::Point> cappedAt(std::vector<Forecast::Point> course, double level) {
    if (const std::optional<double> time = timeToRise(course, level)) {
        std::erase_if(course, [&](const Forecast::Point& point) { return point.seconds >= *time; });
        course.push_back({*time, level});
    }
    return course;
}

} // namespace redoweave
