#pragma once

#include "ui/charts/Crosshair.h"

class QCustomPlot;

namespace redoweave::ui {

/// One metric over time, from zero. It alone knows the plotting library, whose header is slow to compile.
class Plot final : public QWidget {
    Q_OBJECT

public:
    explicit Plot(QWidget* parent = nullptr);

    void setContent(PlotContent content);
    [[nodiscard]] const PlotContent& content() const { return m_content; }
    [[nodiscard]] Crosshair& crosshair() const { return *m_crosshair; }
    /// The time under the pointer, while that is here.
    [[nodiscard]] std::optional<double> pointedTime() const;
    /// The values that are being drawn for a line, oldest first.
    [[nodiscard]] std::vector<double> drawnValues(const QString& name) const;

signals:
    /// The pointer or the arrow keys have moved, or left.
    void pointed();
    void panned(double seconds);
    /// Towards a shorter span, or with negative steps a longer one.
    void zoomed(int steps, double around);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void addLine(const PlotLine& line);
    void setAxes(double peak);
    [[nodiscard]] QRect area() const;
    void pointTo(std::optional<double> x);

    PlotContent m_content;
    QCustomPlot* m_plot;
    Crosshair* m_crosshair;
    std::optional<double> m_pointer; ///< In pixels, so that the lines pass under it.
    double m_draggedTo = 0;
    int m_wheeled = 0;
};

} // namespace redoweave::ui
