#include "tests/ui/DrawnValues.h"

#include <qcustomplot.h>

namespace redoweave::test {

std::vector<double> drawnValues(const ui::Plot& plot, const QString& name) {
    const auto* inner = plot.findChild<QCustomPlot*>();
    std::vector<double> values;
    for (int index = 0; index < inner->graphCount(); ++index) {
        if (const QCPGraph* graph = inner->graph(index); graph->name() == name) {
            for (const QCPGraphData& point : *graph->data()) {
                values.push_back(point.value);
            }
        }
    }
    return values;
}

double drawnTop(const ui::Plot& plot) {
    return plot.findChild<QCustomPlot*>()->yAxis->range().upper;
}

} // namespace redoweave::test
