#pragma once

#include "ui/charts/Subjects.h"

#include <QWidget>

namespace redoweave::ui {

struct PlotLine {
    Subject subject;
    std::vector<ChartPoint> points;
    std::vector<TimeSpan> disabled;
    std::vector<ChartPoint> expected; ///< Its continuation, which is dashed.
};

/// All that one chart draws.
struct PlotContent {
    Metric metric = Metric::BacklogMessages;
    TimeSpan span;
    std::vector<PlotLine> lines;   ///< Later ones are drawn over earlier ones.
    std::optional<double> present; ///< Where the span reaches into the future.
    QString placeholder;           ///< Shown where no line has a point.
};

/// Lies over a chart, and shows each line's value at one time. Moving it redraws no line.
class Crosshair final : public QWidget {
public:
    /// `content` must outlive it.
    Crosshair(const PlotContent& content, QWidget* parent);

    /// Where the chart has the span's start at zero, and the span's end at the value `top`.
    void setScale(const QRectF& area, double top);
    /// Only the chart under the pointer has room spent on the names.
    void setTime(std::optional<double> time, bool withNames);
    [[nodiscard]] std::optional<double> time() const { return m_time; }
    [[nodiscard]] double timeAt(double x) const;
    /// What it shows, in words.
    [[nodiscard]] QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Hit {
        const Subject* subject = nullptr;
        ChartPoint point;
    };

    /// The highest first.
    [[nodiscard]] std::vector<Hit> hits() const;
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
