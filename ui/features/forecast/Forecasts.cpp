#include "ui/features/forecast/Forecasts.h"

#include "engine/features/forecast/BacklogCurve.h"
#include "ui/theme/Wording.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace redoweave::ui {
namespace {

/// A catch-up shorter than this many seconds is not mentioned.
constexpr double noticeable = 1;

QString spanText(double seconds, bool firm = true) {
    const QString span = durationText(std::ceil(seconds)).replace(QChar(' '), QChar(QChar::Nbsp));
    return firm ? Text::tr("about %1").arg(span) : Text::tr("at most %1").arg(span);
}

QString fillText(const Forecast::Limit& limit, bool held) {
    const QString what = (limit.disk ? Text::tr("the disk of queue %1") : Text::tr("queue %1")).arg(toQt(limit.queue));
    if (limit.seconds <= 0) {
        return Text::tr("There is no more room in %1.").arg(what);
    }
    if (limit.whileRunning) {
        return Text::tr("Even while it is on, %1 fills in %2.").arg(what, spanText(*limit.whileRunning));
    }
    return (held ? Text::tr("As it stands, %1 fills in %2.") : Text::tr("If paused, %1 fills in %2."))
        .arg(what, spanText(limit.seconds));
}

QString catchUpText(const Forecast::CatchUp& catchUp, bool held) {
    if (std::isinf(catchUp.seconds)) {
        return std::isinf(catchUp.perHour) ? Text::tr("It cannot catch up: %1 is too slow.").arg(toQt(catchUp.slowest))
                                           : Text::tr("It cannot catch up in its windows.");
    }
    if (held || catchUp.seconds >= noticeable) {
        return (held ? Text::tr("If it goes on now, it catches up in %1.") : Text::tr("It catches up in %1."))
            .arg(spanText(catchUp.seconds, catchUp.firm));
    }
    return Text::tr("After an hour's pause, it catches up in %1.").arg(spanText(catchUp.perHour, catchUp.firm));
}

} // namespace

const Forecast* ForecastCache::of(const std::string& element, const Topology& topology, const Snapshot& snapshot) {
    if (const std::pair moment(snapshot.time, snapshot.running); std::exchange(m_snapshot, moment) != moment) {
        if (snapshot.running && m_topology != topology) {
            m_topology = topology;
            m_forecaster = Forecaster(topology);
        }
        m_forecasts = m_forecaster.forecasts(snapshot);
        if (const Groups groups = groupsOf(topology); !groups.empty()) {
            m_forecasts.merge(soonestOfEach(groups, m_forecasts));
        }
    }
    const auto found = m_forecasts.find(element);
    return found != m_forecasts.end() ? &found->second : nullptr;
}

QString forecastText(const Forecast* forecast) {
    QStringList sentences;
    if (forecast != nullptr && forecast->limit) {
        sentences << fillText(*forecast->limit, forecast->held);
    }
    if (forecast != nullptr && forecast->catchUp) {
        sentences << catchUpText(*forecast->catchUp, forecast->held);
    }
    return sentences.join('\n');
}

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
