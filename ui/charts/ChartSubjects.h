#pragma once

#include "ui/features/history/RecentHistory.h"

#include <QColor>

/// What each chart view plots: its lines and metrics, their titles and units, and their export as CSV.
namespace redoweave::ui {

class ChartTimeline;
class Workspace;

enum class ChartView { Targets, Propagations, Applies, Staleness, Queues, Slots };

/// An element, or one origin of an apply, that has a line in each chart of a view.
struct ChartSubject {
    QString name;
    std::string element;
    std::string origin;
    QColor color;
    Qt::PenStyle style = Qt::SolidLine;
    std::vector<std::string> wires; ///< For a target, those that lead into its queue.
};

/// An apply and a queue take the colour of the first wire that leads to them.
std::vector<ChartSubject> subjectsOf(const Workspace& workspace, ChartView view);
std::vector<Metric> metricsOf(ChartView view, bool backlogInBytes);

enum class MetricUnit { Count, Bytes, Seconds };

MetricUnit unitOf(Metric metric);
bool isBacklog(Metric metric);
QString titleOf(Metric metric);
QString valueText(Metric metric, double value);

/// Quotes `text` as a CSV cell. Text that a spreadsheet would take for a formula gets a leading apostrophe.
QString csvCell(const QString& text);
/// A CSV row for each point of these subjects and metrics in the timeline's span. Times are in UTC.
QString csvOf(const ChartTimeline& timeline, const std::vector<ChartSubject>& subjects,
              const std::vector<Metric>& metrics);

} // namespace redoweave::ui
