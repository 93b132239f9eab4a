#include "ui/charts/Plot.h"

#include "ui/theme/Wording.h"

#include <qcustomplot.h>

#include <QRubberBand>

namespace redoweave::ui {
namespace {

/// The axis begins this share of its height below zero, so that a line at zero is drawn whole.
constexpr double underZero = 0.02;

/// Round steps, labelled with their unit.
class UnitTicker final : public QCPAxisTicker {
public:
    UnitTicker(const PlotContent& content, const QWidget& plot) : m_content(content), m_plot(plot) {}

protected:
    double getTickStep(const QCPRange& range) override {
        const double unit = unitFor(range.size());
        const double rough = range.size() / unit / std::clamp(m_plot.height() / 32.0, 2.5, 8.0);
        const double power = std::pow(10, std::floor(std::log10(rough)));
        for (const double multiple : {1, 2, 5}) {
            if (multiple * power >= rough) {
                return multiple * power * unit;
            }
        }
        return 10 * power * unit;
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        if (tick <= 0 || unitOf(m_content.metric) == MetricUnit::Count) {
            return shortCountText(std::max(tick, 0.0));
        }
        return valueText(m_content.metric, tick).remove(QLocale().decimalPoint() + '0');
    }

private:
    [[nodiscard]] double unitFor(double size) const {
        const MetricUnit kind = unitOf(m_content.metric);
        double unit = 1;
        for (const double larger : {60.0, 3600.0, 86400.0}) {
            unit = kind == MetricUnit::Seconds && size > 2 * larger ? larger : unit;
        }
        while (kind == MetricUnit::Bytes && size > 1024 * unit) {
            unit *= 1024;
        }
        return unit;
    }

    const PlotContent& m_content;
    const QWidget& m_plot;
};

/// Round times of the local day, no closer than their labels allow.
class ClockTicker final : public QCPAxisTickerDateTime {
public:
    explicit ClockTicker(const QWidget& plot) : m_plot(plot) {}

protected:
    double getTickStep(const QCPRange& range) override {
        constexpr double day = 86400;
        const double rough = range.size() * 64 / std::max(m_plot.width() - 60, 64);
        double step = 14 * day;
        for (const double shorter : {7 * day, 2 * day, day, day / 2, day / 4, day / 12, 3600.0, 1800.0, 900.0, 300.0,
                                     120.0, 60.0, 30.0, 20.0, 10.0, 5.0}) {
            step = shorter >= rough ? shorter : step;
        }
        setDateTimeFormat(step < 60 ? "HH:mm:ss" : (step < day && range.size() <= day ? "HH:mm" : "MM-dd"));
        setTickOrigin(-QDateTime::fromSecsSinceEpoch(std::llround(range.lower)).offsetFromUtc());
        return range.size() > day ? std::max(step, day) : step;
    }

private:
    const QWidget& m_plot;
};

} // namespace

Plot::Plot()
    : m_plot(new QCustomPlot(this)), m_crosshair(new Crosshair(m_content, this)),
      m_band(new QRubberBand(QRubberBand::Rectangle, this)) {
    setMinimumSize(130, 70);
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->setAutoAddPlottableToLegend(false);
    m_plot->setPlottingHint(QCP::phFastPolylines);
    m_plot->setPlottingHint(QCP::phCacheLabels, false);
    m_plot->axisRect()->setAutoMargins(QCP::msNone);
    m_plot->xAxis->setTicker(QSharedPointer<ClockTicker>::create(*this));
    m_plot->yAxis->setTicker(QSharedPointer<UnitTicker>::create(m_content, *this));
    QFont small = QApplication::font();
    small.setPixelSize(11);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setTickLabelFont(small);
        axis->setSubTicks(false);
        axis->setTickLength(0);
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
    }
    m_plot->yAxis->setRange(0, 1);
}

void Plot::setContent(PlotContent content) {
    m_content = std::move(content);
    setAccessibleName(titleOf(m_content.metric));
    m_plot->clearItems();
    m_plot->clearGraphs();
    double peak = 0;
    double expected = 0;
    for (const PlotLine& line : m_content.lines) {
        addLine(line);
        for (const ChartPoint& point : line.points) {
            peak = std::fmax(peak, point.value);
        }
        for (const ChartPoint& point : line.expected) {
            expected = std::fmax(expected, point.value);
        }
    }
    // A forecast runs off the top rather than flatten what has happened.
    peak = peak > 0 ? std::clamp(expected, peak, 1.5 * peak) : expected;
    if (m_content.present) {
        auto* present = new QCPItemStraightLine(m_plot);
        present->setPen(QPen(colors().wire, 0, Qt::DotLine));
        present->point1->setCoords(*m_content.present, 0);
        present->point2->setCoords(*m_content.present, 1);
    }
    setAxes(peak);
    m_plot->replot(QCustomPlot::rpQueuedRefresh);
}

void Plot::addLine(const PlotLine& line) {
    QCPGraph* graph = m_plot->addGraph();
    graph->setName(line.subject.name);
    // Qt draws a segment with square ends directly, and makes a curved outline of one with round ends.
    graph->setPen(QPen(line.subject.color, 1.6, line.subject.style, Qt::SquareCap));
    graph->setAdaptiveSampling(false);
    const std::vector<ChartPoint>& points = line.points;
    for (std::size_t i = 0; i < points.size(); ++i) {
        // Each segment costs a stroke of its own, so a level stretch is drawn as one.
        if (i == 0 || i + 1 == points.size() || points[i].value != points[i - 1].value ||
            points[i].value != points[i + 1].value) {
            graph->addData(points[i].time, points[i].value);
        }
    }
    if (!line.expected.empty()) {
        QCPGraph* dashed = m_plot->addGraph();
        dashed->setPen(QPen(line.subject.color, 1.6, Qt::DashLine, Qt::FlatCap));
        for (const ChartPoint& point : line.expected) {
            dashed->addData(point.time, point.value);
        }
    }
    QColor wash = line.subject.color;
    wash.setAlphaF(wash.alphaF() * 0.11F);
    for (const TimeSpan& span : line.disabled) {
        auto* band = new QCPItemRect(m_plot);
        band->setLayer("grid");
        band->setPen(Qt::NoPen);
        band->setBrush(wash);
        band->topLeft->setTypeY(QCPItemPosition::ptAxisRectRatio);
        band->bottomRight->setTypeY(QCPItemPosition::ptAxisRectRatio);
        band->topLeft->setCoords(std::max(span.from, m_content.span.from), 0);
        band->bottomRight->setCoords(std::max(span.to, m_content.span.from), 1);
    }
}

QRect Plot::area() const {
    return rect().marginsRemoved({unitOf(m_content.metric) == MetricUnit::Count ? 40 : 54, 6, 6, 22});
}

void Plot::setAxes(double peak) {
    m_plot->setBackground(colors().card);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setTickLabelColor(colors().muted);
        axis->grid()->setPen(QPen(tinted(colors().wire, axis == m_plot->xAxis ? 0.1F : 0.18F), 0));
        axis->grid()->setZeroLinePen(QPen(tinted(colors().wire, 0.5F), 0));
    }
    const MetricUnit unit = unitOf(m_content.metric);
    const double top =
        1.08 * std::max(peak, unit == MetricUnit::Seconds ? 1.0 : (unit == MetricUnit::Bytes ? 4096.0 : 10.0));
    const QRect inner = area();
    m_plot->axisRect()->setMargins(
        {inner.left(), inner.top(), width() - inner.right() - 1, height() - inner.bottom() - 1});
    m_plot->xAxis->setRange(m_content.span.from, m_content.span.to);
    m_plot->yAxis->setRange(-underZero * top, top);
    m_crosshair->setScale(QRectF(inner).adjusted(0, 0, 0, -1 - inner.height() * underZero / (1 + underZero)), top);
}

void Plot::resizeEvent(QResizeEvent* /*event*/) {
    m_plot->setGeometry(rect());
    m_crosshair->setGeometry(rect());
    setContent(m_content);
}

std::optional<double> Plot::pointedTime() const {
    return m_pointer ? std::optional(m_crosshair->timeAt(*m_pointer)) : std::nullopt;
}

void Plot::pointTo(std::optional<double> x) {
    const QRectF inner = area();
    m_pointer = x ? std::optional(std::clamp(*x, inner.left(), std::max(inner.left(), inner.right()))) : std::nullopt;
    emit pointed();
}

void Plot::mousePressEvent(QMouseEvent* event) {
    m_draggedTo = event->position().x();
    m_pressedAt = m_crosshair->timeAt(m_draggedTo);
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    const bool left = event->buttons().testFlag(Qt::LeftButton);
    const bool pans =
        event->buttons().testFlag(Qt::MiddleButton) || (left && event->modifiers().testFlag(Qt::ShiftModifier));
    // A click that slips by a few pixels must not end the live view.
    if (pans && std::abs(x - m_draggedTo) > 2) {
        emit panned(m_crosshair->timeAt(std::exchange(m_draggedTo, x)) - m_crosshair->timeAt(x));
    } else if (left && !pans) {
        const QRect inner = area();
        m_band->setGeometry(
            QRect(qRound(std::min(x, m_draggedTo)), inner.top(), qRound(std::abs(x - m_draggedTo)), inner.height()) &
            inner);
        m_band->setVisible(m_band->width() > 5);
    }
    pointTo(x);
}

void Plot::mouseReleaseEvent(QMouseEvent* event) {
    if (m_band->isVisible()) {
        m_band->hide();
        const double time = m_crosshair->timeAt(event->position().x());
        emit framed({std::max(std::min(time, m_pressedAt), m_content.span.from),
                     std::min(std::max(time, m_pressedAt), m_content.span.to)});
    }
}

void Plot::mouseDoubleClickEvent(QMouseEvent* event) {
    m_draggedTo = event->position().x();
    emit zoomed(1, m_crosshair->timeAt(m_draggedTo));
}

void Plot::wheelEvent(QWheelEvent* event) {
    m_wheeled += event->angleDelta().y();
    if (std::abs(m_wheeled) >= QWheelEvent::DefaultDeltasPerStep) {
        emit zoomed(std::exchange(m_wheeled, 0) > 0 ? 1 : -1, m_crosshair->timeAt(event->position().x()));
    }
}

void Plot::leaveEvent(QEvent* /*event*/) {
    pointTo(std::nullopt);
}

void Plot::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        pointTo(m_pointer.value_or(width()) + (key == Qt::Key_Left ? -4 : 4));
        setAccessibleDescription(m_crosshair->text());
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        emit zoomed(key == Qt::Key_Up ? 1 : -1, pointedTime().value_or(m_content.span.to));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void Plot::focusInEvent(QFocusEvent* /*event*/) {
    pointTo(width());
}

void Plot::focusOutEvent(QFocusEvent* /*event*/) {
    pointTo(std::nullopt);
}

} // namespace redoweave::ui
