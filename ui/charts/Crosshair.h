#pragma once

#include "ui/charts/ChartSubjects.h"

#include <QWidget>

namespace redoweave::ui {

struct PlotLine {
    ChartSubject subject;
    std::vector<ChartPoint> points;
    std::vector<TimeSpan> disabled;
    std::vector<ChartPoint> expected; ///< The forecast, drawn dashed.
};

/// All that one chart draws.
struct PlotContent {
    Metric metric = Metric::BacklogMessages;
    TimeSpan span;
    std::vector<PlotLine> lines;   ///< Later ones are drawn over earlier ones.
    std::optional<double> present; ///< The current time, set if the span reaches into the future.
    QString placeholder;           ///< Shown where no line has a point.
};

/// A transparent overlay on a Plot that shows each line's value at one time. Moving it does not replot the lines.
class Crosshair final : public QWidget {
public:
    Crosshair(const PlotContent& content, QWidget* parent); ///< `content` must outlive the crosshair.

    /// `area` is the pixels from the span's start and the value 0 to the span's end and the value `top`.
    void setScale(const QRectF& area, double top);
    /// Only the chart under the pointer gets `withNames`.
    void setTime(std::optional<double> time, bool withNames);
    [[nodiscard]] std::optional<double> time() const { return m_time; }
    [[nodiscard]] double timeAt(double x) const;
    [[nodiscard]] QString text() const; ///< The time and values as text, for screen readers.

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Hit {
        const ChartSubject* subject = nullptr;
        ChartPoint point;
    };

    [[nodiscard]] std::vector<Hit> hits() const; ///< Each line's point at the time, highest first.
    [[nodiscard]] QPointF placeOf(ChartPoint point) const;
    [[nodiscard]] QString timeText() const;
    void paintValues(QPainter& painter, double x, std::vector<Hit> found) const;

    const PlotContent& m_content;
    QRectF m_area;
    double m_top = 1;
    std::optional<double> m_time;
    bool m_withNames = false;
};

} // namespace redoweave::ui
