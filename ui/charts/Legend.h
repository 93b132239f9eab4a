#pragma once

#include "ui/charts/ChartSubjects.h"

#include <QSet>
#include <QWidget>

class QLineEdit;

namespace redoweave::ui {

class TableView;

/// The charts' legend: each line's name, colour and current value, and for a queue who holds it. A click on a line
/// isolates it. The Workspace must outlive it.
class Legend final : public QWidget {
    Q_OBJECT

public:
    explicit Legend(Workspace& workspace);

    void setSubjects(ChartView view, Metric metric, const std::vector<ChartSubject>& subjects);
    /// Whether to draw `subject`: it is isolated, or no line is.
    [[nodiscard]] bool admits(const ChartSubject& subject) const;

signals:
    void isolated();

private:
    void setView(ChartView view);
    void isolate(const QString& name, bool add);

    Workspace& m_workspace;
    TableView* m_table;
    QLineEdit* m_search;
    std::optional<ChartView> m_view;
    std::vector<ChartSubject> m_subjects;
    QSet<QString> m_isolated;
};

} // namespace redoweave::ui
