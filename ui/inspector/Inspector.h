#pragma once

#include "engine/topology/Problem.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QTabWidget;

namespace redoweave::ui {

class IconLabel;
class Workspace;

/// The selected element: its problems, its settings and its status.
class Inspector final : public QWidget {
    Q_OBJECT

public:
    explicit Inspector(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh();
    /// Pages are rebuilt only when this changes, so that editors keep their focus.
    [[nodiscard]] QStringList outline() const;
    void rebuild();
    void addNodePages(QTabWidget& tabs);
    void addClientPages(QTabWidget& tabs);
    void addWirePages(QTabWidget& tabs);
    /// Shows the tab that was used last, and remembers the next.
    void addTabs(void (Inspector::*addPages)(QTabWidget&), bool keepTab);
    void showProblems();
    void showField(const std::string& element, const std::string& key, int item);

    Workspace& m_workspace;
    std::string m_element; ///< Empty unless exactly one is selected.
    QStringList m_outline;
    Problems m_problems;
    QString m_lastTab;
    IconLabel* m_icon;
    QLabel* m_title;
    QLabel* m_kind;
    QWidget* m_notices;
    QBoxLayout* m_body;
};

} // namespace redoweave::ui
