#pragma once

#include "ui/session/History.h"

#include <QColor>

/// What the charts can be about, and the words and units of their figures.
namespace redoweave::ui {

class Timeline;
class Workspace;

enum class ChartView { Propagations, Applies, Staleness, Queues, Slots };

/// What has a line in each chart of a view.
struct Subject {
    QString name;
    std::string element;
    std::string origin;
    QColor color;
    Qt::PenStyle style = Qt::SolidLine;
};

/// An apply and a queue take the colour of the first wire that leads to them.
std::vector<Subject> subjectsOf(const Workspace& workspace, ChartView view);
std::vector<Metric> metricsOf(ChartView view, bool backlogInBytes);

enum class Unit { Count, Bytes, Seconds };

Unit unitOf(Metric metric);
QString titleOf(Metric metric);
QString valueText(Metric metric, double value);

/// A text as one cell of a CSV file. What a spreadsheet would take for a formula gets an apostrophe first.
QString csvCell(const QString& text);
/// One line for each point that the timeline has of these, in UTC.
QString csvOf(const Timeline& timeline, const std::vector<Subject>& subjects, const std::vector<Metric>& metrics);

} // namespace redoweave::ui
