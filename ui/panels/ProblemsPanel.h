#pragma once

#include "engine/topology/Problem.h"

#include <QStackedWidget>

class QTreeWidget;

namespace redoweave::ui {

class Workspace;

/// Every problem, with its fix where there is one. Enter goes to the field.
class ProblemsPanel final : public QStackedWidget {
    Q_OBJECT

public:
    explicit ProblemsPanel(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh();
    void add(const Problem& problem);

    Workspace& m_workspace;
    QTreeWidget* m_list;
    Problems m_shown;
};

} // namespace redoweave::ui
