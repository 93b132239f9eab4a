#pragma once

#include "ui/charts/Crosshair.h"

class QCustomPlot;
class QRubberBand;

namespace redoweave::ui {

/// Plots one metric over time, with the y axis from zero. It hides QCustomPlot, whose header is slow to compile.
class Plot final : public QWidget {
    Q_OBJECT

public:
    Plot();

    void setContent(PlotContent content);
    [[nodiscard]] const PlotContent& content() const { return m_content; }
    [[nodiscard]] Crosshair& crosshair() const { return *m_crosshair; }
    /// The time under the pointer. Nullopt while the pointer is elsewhere.
    [[nodiscard]] std::optional<double> pointedTime() const;

signals:
    void pointed(); ///< pointedTime() has changed, by mouse or arrow key.
    void panned(double seconds);
    void framed(redoweave::ui::TimeSpan span); ///< A drag has marked it.
    void zoomed(int steps, double around);     ///< Positive steps shorten the span, and negative ones lengthen it.

protected:
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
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
    std::optional<double> m_pointer; ///< In pixels and not in time, so that the lines scroll under it.
    QRubberBand* m_band;
    double m_pressedAt = 0; ///< The time, since a live chart moves on under the pointer.
    double m_draggedTo = 0;
    int m_wheeled = 0;
};

} // namespace redoweave::ui
