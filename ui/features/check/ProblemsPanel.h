#pragma once

#include "engine/topology/Problem.h"

#include <QStackedWidget>

class QTreeWidget;

namespace redoweave::ui {

class Workspace;

/// The Problems pane: lists each problem with its fixes. Enter goes to the field. The Workspace must outlive it.
class ProblemsPanel final : public QStackedWidget {
    Q_OBJECT

public:
    explicit ProblemsPanel(Workspace& workspace);

private:
    void refresh();
    void add(const Problem& problem);

    Workspace& m_workspace;
    QTreeWidget* m_list;
    Problems m_shown;
};

} // namespace redoweave::ui
