#pragma once

#include <QTabWidget>

#include <functional>

class QActionGroup;
class QMenu;

namespace redoweave::ui {

class Charts;
class ErrorsPanel;
class EventsPanel;
class PropagationsPanel;
class Workspace;

/// In the order of their tabs.
enum class Pane { Charts, Problems, Errors, Conflicts, Log, Propagations, Events, Queue, Trace, Compare };

/// The tab widget under the canvas. It creates the panes, shows their counts, adds their menu entries, and routes the
/// Workspace's requests to them. The Workspace must outlive it.
class Panes final : public QTabWidget {
    Q_OBJECT

public:
    explicit Panes(Workspace& workspace);

    void showPane(Pane pane) { setCurrentIndex(static_cast<int>(pane)); }
    void addEntriesTo(QMenu& menu);

signals:
    void enlarged(bool on); ///< While `on`, the panes also take the canvas's space.

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addEntry(QMenu& menu, const char* name, const QString& text, const QString& keys,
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
    QActionGroup* m_entries; ///< The menu entries that are enabled once a topology is open.
    QAction* m_enlarge;
};

} // namespace redoweave::ui
