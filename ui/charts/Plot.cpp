#include "ui/charts/Plot.h"

#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <qcustomplot.h>

namespace redoweave::ui {
namespace {

/// Round steps, labelled with their unit.
class UnitTicker final : public QCPAxisTicker {
public:
    UnitTicker(Metric metric, const QWidget& plot) : m_metric(metric), m_plot(plot) {}

protected:
    double getTickStep(const QCPRange& range) override {
        double unit = 1;
        for (const double larger : {60.0, 3600.0, 86400.0}) {
            unit = m_metric == Metric::Lag && range.size() > 4 * larger ? larger : unit;
        }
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
        return m_metric == Metric::Lag && tick > 0 ? durationText(tick) : shortCountText(tick);
    }

private:
    Metric m_metric;
    const QWidget& m_plot;
};

} // namespace

Plot::Plot(Metric metric, QWidget* parent) : QWidget(parent), m_metric(metric), m_plot(new QCustomPlot) {
    column(this, 0, 0)->addWidget(m_plot);
    setMinimumSize(160, 70);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->setPlottingHint(QCP::phFastPolylines);
    m_plot->setPlottingHint(QCP::phCacheLabels, false);
    m_plot->axisRect()->setAutoMargins(QCP::msNone);
    m_plot->axisRect()->setMargins({m_metric == Metric::Lag ? 54 : 42, 8, 8, 22});
    m_plot->xAxis->setTicker(QSharedPointer<QCPAxisTickerDateTime>::create());
    m_plot->yAxis->setTicker(QSharedPointer<UnitTicker>::create(metric, *this));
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

void Plot::setLines(const std::vector<PlotLine>& lines, TimeSpan span) {
    applyColors();
    m_plot->clearItems();
    m_plot->clearGraphs();
    double top = m_metric == Metric::Lag ? 1 : 10;
    for (const PlotLine& line : lines) {
        QCPGraph* graph = m_plot->addGraph();
        graph->setName(toQt(line.name));
        graph->setPen(QPen(line.color, 1.6, Qt::SolidLine, Qt::RoundCap));
        graph->setAdaptiveSampling(false);
        for (const ChartPoint& point : line.points) {
            graph->addData(point.time, point.value);
            top = std::fmax(top, point.value);
        }
        shade(line);
    }
    const auto clock = m_plot->xAxis->ticker().staticCast<QCPAxisTickerDateTime>();
    clock->setDateTimeFormat(span.to - span.from < 600 ? "HH:mm:ss" : "HH:mm");
    clock->setTickCount(std::max(2, width() / 95));
    m_plot->xAxis->setRange(span.from, span.to);
    // A little below zero, so that a line at zero is drawn whole.
    m_plot->yAxis->setRange(top * -0.02, top * 1.08);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

std::vector<double> Plot::drawnValues(const std::string& name) const {
    std::vector<double> values;
    for (int index = 0; index < m_plot->graphCount(); ++index) {
        if (const QCPGraph* graph = m_plot->graph(index); graph->name() == toQt(name)) {
            for (const QCPGraphData& point : *graph->data()) {
                values.push_back(point.value);
            }
        }
    }
    return values;
}

void Plot::applyColors() {
    m_plot->setBackground(colors().card);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setTickLabelColor(colors().muted);
        axis->grid()->setPen(QPen(tinted(colors().wire, axis == m_plot->xAxis ? 0.1F : 0.18F), 0));
        axis->grid()->setZeroLinePen(QPen(tinted(colors().wire, 0.5F), 0));
    }
}

void Plot::shade(const PlotLine& line) {
    QColor wash = line.color;
    wash.setAlphaF(wash.alphaF() * 0.11F);
    for (const TimeSpan& span : line.disabled) {
        auto* band = new QCPItemRect(m_plot);
        band->setLayer("grid");
        band->setPen(Qt::NoPen);
        band->setBrush(wash);
        band->topLeft->setTypeY(QCPItemPosition::ptAxisRectRatio);
        band->bottomRight->setTypeY(QCPItemPosition::ptAxisRectRatio);
        band->topLeft->setCoords(span.from, 0);
        band->bottomRight->setCoords(span.to, 1);
    }
}

} // namespace redoweave::ui
