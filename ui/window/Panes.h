#pragma once

#include "ui/window/Workbench.h"

#include <QTabWidget>

#include <functional>

class QActionGroup;

namespace redoweave::ui {

class Charts;
class ErrorsPanel;
class EventsPanel;
class PropagationsPanel;

/// The tabs under the canvas, with their counts and their menu entries.
class Panes final : public QTabWidget {
    Q_OBJECT

public:
    explicit Panes(Workspace& workspace);

    void showPane(Pane pane) { setCurrentIndex(static_cast<int>(pane)); }
    void addEntriesTo(QMenu& menu);

signals:
    /// Whether the user wants the canvas's room too.
    void enlarged(bool on);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QAction* addEntry(QMenu& menu, const char* name, const QString& text, const QString& keys,
                      const std::function<void()>& act);
    void addChartEntries(QMenu& menu);
    void showCounts();
    void showCount(Pane pane, std::uint64_t count, bool alarming = false);
    /// One of the window's own actions, or null.
    [[nodiscard]] QAction* windowAction(const char* name) const;

    Workspace& m_workspace;
    Charts* m_charts;
    ErrorsPanel* m_errors;
    PropagationsPanel* m_propagations;
    EventsPanel* m_events;
    QStringList m_titles;
    QActionGroup* m_entries; ///< Those that can be used once a topology is open.
    QAction* m_enlarge;
};

} // namespace redoweave::ui
