#pragma once

#include "ui/features/history/RecentHistory.h"
#include "ui/session/EngineRequest.h"

#include <array>

namespace redoweave::ui {

class Workspace;

/// The time span that the charts show, and their lines over it: the engine's stored history, fetched asynchronously and
/// continued by RecentHistory. The Workspace must outlive it.
class ChartTimeline final : public QObject {
    Q_OBJECT

public:
    /// The lengths to choose from, in seconds.
    static constexpr std::array<double, 7> lengths{60, 900, 3600, 6 * 3600, 86400, 7 * 86400, 30 * 86400};

    explicit ChartTimeline(Workspace& workspace);

    [[nodiscard]] TimeSpan span() const;
    [[nodiscard]] double length() const { return m_length; }
    /// Whether the span ends at the present and scrolls with it.
    [[nodiscard]] bool isLive() const { return !m_end; }

    void setLength(double length);
    /// Shows any span, from ten seconds to the longest length. One that reaches the present is live.
    void show(TimeSpan span);
    [[nodiscard]] double now() const;
    /// Goes to a shorter length or, with negative steps, a longer one. The time `around` stays in its place.
    void zoom(int steps, double around);
    /// Moves the span later, or earlier with negative seconds. Reaching the present makes it live.
    void pan(double seconds);
    void goLive();

    void fetch(); ///< Requests the stored history, unless the cached data covers the span.
    [[nodiscard]] std::vector<ChartPoint> line(const SeriesKey& key) const;
    /// Approximates the maximum of line(key) cheaply. Returns -1 if the line is empty.
    [[nodiscard]] double peak(const SeriesKey& key) const;
    [[nodiscard]] bool isFetching() const { return m_request.isPending(); }
    /// Why the stored history could not be read.
    [[nodiscard]] const std::optional<Notice>& failure() const { return m_failure; }

signals:
    void changed(); ///< The span was moved or resized, or stored history arrived.

private:
    void endAt(double end);

    Workspace& m_workspace;
    EngineRequest m_request;
    double m_length = lengths.front();
    std::optional<double> m_end;
    std::map<SeriesKey, Series> m_stored;
    TimeSpan m_storedSpan;
    double m_storedLength = 0; ///< The span length that m_stored was downsampled for.
    double m_storedBucket = 0;
    std::optional<Notice> m_failure;
};

} // namespace redoweave::ui
