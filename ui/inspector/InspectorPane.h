#pragma once

#include "engine/topology/Problem.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QTabWidget;

namespace redoweave::ui {

class IconLabel;
class Workspace;

/// The side pane with the selected element's settings, status and first problem, or an overview when no single element
/// is selected. The Workspace must outlive it.
class InspectorPane final : public QWidget {
    Q_OBJECT

public:
    explicit InspectorPane(Workspace& workspace);

private:
    void refresh();
    /// A fingerprint of the pages' structure. They are rebuilt only when it changes, so editors keep the focus.
    [[nodiscard]] QStringList outline() const;
    void rebuild();
    void addNodePages(QTabWidget& tabs);
    void addClientPages(QTabWidget& tabs);
    void addWirePages(QTabWidget& tabs);
    /// Builds tabs with `addPages`. With `keepTab`, selects the tab that the user last chose.
    void addTabs(void (InspectorPane::*addPages)(QTabWidget&), bool keepTab);
    void showProblems();
    void showField(const std::string& element, const std::string& key, int item);

    Workspace& m_workspace;
    std::string m_element; ///< Empty unless exactly one element is selected.
    QStringList m_outline;
    std::optional<Problem> m_problem;
    QString m_lastTab;
    IconLabel* m_icon;
    QLabel* m_title;
    QLabel* m_kind;
    QWidget* m_notices;
    QBoxLayout* m_body;
};

} // namespace redoweave::ui
