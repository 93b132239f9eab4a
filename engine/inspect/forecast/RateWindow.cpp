#include "engine/inspect/forecast/RateWindow.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

constexpr std::size_t keptSpans = 300;
constexpr double fewestSeconds = 10;

} // namespace

void RateWindow::add(Time time, std::uint64_t messages, std::uint64_t bytes, bool ordinary) {
    const Rate before = std::exchange(m_totals, {static_cast<double>(messages), static_cast<double>(bytes)});
    const Span span{seconds(time - std::exchange(m_time, time).value_or(time)),
                    {m_totals.messages - before.messages, m_totals.bytes - before.bytes}};
    if (ordinary && span.seconds > 0 && span.growth.messages >= 0 && span.growth.bytes >= 0) {
        m_spans.push_back(span);
    }
    if (m_spans.size() > keptSpans) {
        m_spans.pop_front();
    }
}

std::optional<Rate> RateWindow::rate() const {
    // A load that has begun lately is not thinned by the idle time before it, unless it is itself mostly idle.
    const auto isActive = [](const Span& span) { return span.growth.messages > 0; };
    auto first = std::find_if(m_spans.begin(), m_spans.end(), isActive);
    if (m_spans.end() - first > 2 * std::count_if(first, m_spans.end(), isActive) || first == m_spans.end()) {
        first = m_spans.begin();
    }
    Span sum;
    double burst = 0;
    for (auto span = first; span != m_spans.end(); ++span) {
        sum = {sum.seconds + span->seconds,
               {sum.growth.messages + span->growth.messages, sum.growth.bytes + span->growth.bytes}};
        burst = std::max(burst, span->growth.bytes);
    }
    if (sum.seconds < fewestSeconds || burst > sum.growth.bytes / 2) {
        return std::nullopt;
    }
    return Rate{sum.growth.messages / sum.seconds, sum.growth.bytes / sum.seconds};
}

} // namespace redoweave
