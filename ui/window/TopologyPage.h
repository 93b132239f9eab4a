#pragma once

#include <QWidget>

class QMenu;
class QSplitter;

namespace redoweave::ui {

class Canvas;
class Panes;
class Workspace;

/// In the order of their tabs.
enum class Pane { Charts, Problems, Errors, Conflicts, Log, Propagations, Events, Queue, Trace, Compare };

/// The window's page for an open topology: the palette, canvas, inspector and panes, in splitters whose sizes are saved
/// in QSettings. The Workspace must outlive it.
class TopologyPage final : public QWidget {
    Q_OBJECT

public:
    explicit TopologyPage(Workspace& workspace, QWidget* parent = nullptr);

    [[nodiscard]] Canvas& canvas() const { return *m_canvas; }
    void showPane(Pane pane);
    /// Adds the entries for the panes under the canvas.
    void addEntriesTo(QMenu& menu);
    void rememberSizes() const;

private:
    QWidget* paletteColumn();

    Canvas* m_canvas;
    Panes* m_panes;
    QSplitter* m_across;
    QSplitter* m_down;
};

} // namespace redoweave::ui
