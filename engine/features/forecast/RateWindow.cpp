#include "engine/features/forecast/RateWindow.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

constexpr std::size_t keptSpans = 300;
constexpr std::size_t fewestSeconds = 10;
constexpr std::size_t fewestActive = 5;
constexpr double strayShare = 0.05;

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

/// Skips the idle time before a load, including stray changes of up to 5% of the total.
std::size_t RateWindow::onset() const {
    double total = 0;
    for (const Span& span : m_spans) {
        total += span.growth.messages;
    }
    std::size_t first = 0;
    for (double before = 0; first < m_spans.size(); ++first) {
        if (before += m_spans[first].growth.messages; before > strayShare * total) {
            break;
        }
    }
    return first;
}

std::optional<Rate> RateWindow::rate() const {
    std::size_t first = onset();
    std::size_t active = 0;
    std::size_t gap = 0;
    std::size_t longestGap = 0;
    for (std::size_t i = first; i < m_spans.size(); ++i) {
        if (m_spans[i].growth.messages > 0) {
            ++active;
            longestGap = std::max(longestGap, std::exchange(gap, 0));
        } else {
            ++gap;
        }
    }
    if (active == 0 ? m_spans.size() >= fewestSeconds : gap >= std::max(fewestSeconds, 3 * longestGap)) {
        return Rate();
    }

    // A load with gaps has one before its first change too.
    first -= std::min(first, longestGap);
    Span sum;
    double burst = 0;
    for (std::size_t i = first; i < m_spans.size(); ++i) {
        const Span& span = m_spans[i];
        sum = {sum.seconds + span.seconds,
               {sum.growth.messages + span.growth.messages, sum.growth.bytes + span.growth.bytes}};
        burst = std::max(burst, span.growth.bytes);
    }
    if (m_spans.size() - first < fewestSeconds || active < fewestActive || burst > sum.growth.bytes / 2) {
        return std::nullopt;
    }
    return Rate{sum.growth.messages / sum.seconds, sum.growth.bytes / sum.seconds};
}

} // namespace redoweave
