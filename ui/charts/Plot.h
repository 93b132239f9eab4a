#pragma once

#include "ui/session/History.h"

#include <QWidget>

class QCustomPlot;

namespace redoweave::ui {

struct PlotLine {
    std::string name;
    QColor color;
    std::vector<ChartPoint> points;
    std::vector<TimeSpan> disabled;
};

/// One metric over time, from zero. It alone knows the plotting library, whose header is slow to compile.
class Plot final : public QWidget {
    Q_OBJECT

public:
    explicit Plot(Metric metric, QWidget* parent = nullptr);

    [[nodiscard]] Metric metric() const { return m_metric; }
    /// Later lines are drawn over earlier ones.
    void setLines(const std::vector<PlotLine>& lines, TimeSpan span);
    /// The values that are being drawn for a line, oldest first.
    [[nodiscard]] std::vector<double> drawnValues(const std::string& name) const;

private:
    void applyColors();
    void shade(const PlotLine& line);

    Metric m_metric;
    QCustomPlot* m_plot;
};

} // namespace redoweave::ui
