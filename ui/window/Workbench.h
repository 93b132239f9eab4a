#pragma once

#include <QWidget>

class QSplitter;
class QTabWidget;

namespace redoweave::ui {

class Canvas;
class Workspace;

enum class Pane { Charts, Problems, Events };

/// The panes around the canvas. It remembers their sizes.
class Workbench final : public QWidget {
    Q_OBJECT

public:
    explicit Workbench(Workspace& workspace, QWidget* parent = nullptr);

    [[nodiscard]] Canvas& canvas() const { return *m_canvas; }
    void showPane(Pane pane);
    void rememberSizes() const;

private:
    QWidget* paletteColumn();

    Canvas* m_canvas;
    QTabWidget* m_tabs;
    QSplitter* m_across;
    QSplitter* m_down;
};

} // namespace redoweave::ui
