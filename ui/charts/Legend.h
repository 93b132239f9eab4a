#pragma once

#include "ui/charts/Subjects.h"

#include <QSet>
#include <QWidget>

class QLineEdit;

namespace redoweave::ui {

class Table;

/// The lines' names and colours with a figure of the moment, and for a queue who holds it. A click on one isolates it.
class Legend final : public QWidget {
    Q_OBJECT

public:
    explicit Legend(Workspace& workspace);

    void setSubjects(ChartView view, Metric metric, const std::vector<Subject>& subjects);
    /// Whether its line is to be drawn: none is isolated, or it is among those that are.
    [[nodiscard]] bool admits(const Subject& subject) const;

signals:
    void isolated();

private:
    void setView(ChartView view);
    void isolate(const QString& name, bool add);

    Workspace& m_workspace;
    Table* m_table;
    QLineEdit* m_search;
    std::optional<ChartView> m_view;
    std::vector<Subject> m_subjects;
    QSet<QString> m_isolated;
};

} // namespace redoweave::ui
