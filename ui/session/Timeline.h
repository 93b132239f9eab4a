#pragma once

#include "ui/session/History.h"
#include "ui/session/Request.h"

#include <array>

namespace redoweave::ui {

class Workspace;

/// The span that the charts show, and their lines over it: the stored history, continued by the window's own samples.
class Timeline final : public QObject {
    Q_OBJECT

public:
    /// The lengths to choose from, in seconds.
    static constexpr std::array<double, 7> lengths{60, 900, 3600, 6 * 3600, 86400, 7 * 86400, 30 * 86400};

    explicit Timeline(Workspace& workspace, QObject* parent = nullptr);

    [[nodiscard]] TimeSpan span() const;
    [[nodiscard]] double length() const { return m_length; }
    /// Whether the span ends now, and moves on.
    [[nodiscard]] bool isLive() const { return !m_end; }

    void setLength(double length);
    /// Goes to a shorter length or, with negative steps, a longer one. The time `around` stays in its place.
    void zoom(int steps, double around);
    /// Moves the span later, or earlier with negative seconds. Reaching the present makes it live.
    void pan(double seconds);
    void goLive();

    /// Asks for the stored history, if what is held does not cover the span.
    void fetch();
    [[nodiscard]] std::vector<ChartPoint> line(const SeriesKey& key) const;
    /// About the highest value of that line, at a small part of its cost. -1 where it has none.
    [[nodiscard]] double peak(const SeriesKey& key) const;
    [[nodiscard]] bool isFetching() const { return m_request.isPending(); }
    /// Why the stored history could not be read.
    [[nodiscard]] const std::optional<Notice>& failure() const { return m_failure; }

signals:
    /// The user has moved the span, or stored history has come.
    void changed();

private:
    [[nodiscard]] double now() const;
    void endAt(double end);

    Workspace& m_workspace;
    Request m_request;
    double m_length = lengths.front();
    std::optional<double> m_end;
    std::map<SeriesKey, Series> m_stored;
    TimeSpan m_storedSpan;
    double m_storedLength = 0; ///< The length for which it was thinned.
    double m_storedBucket = 0;
    std::optional<Notice> m_failure;
};

} // namespace redoweave::ui
