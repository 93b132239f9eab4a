#pragma once

#include "ui/window/Panes.h"

class QSplitter;

namespace redoweave::ui {

class Canvas;
class Workspace;

/// The window's page for an open topology: the palette, canvas, inspector and panes, in splitters whose sizes are saved
/// in QSettings. The Workspace must outlive it.
class TopologyPage final : public QWidget {
    Q_OBJECT

public:
    explicit TopologyPage(Workspace& workspace);

    [[nodiscard]] Canvas& canvas() const { return *m_canvas; }
    [[nodiscard]] Panes& panes() const { return *m_panes; }
    void rememberSizes() const;

private:
    QWidget* paletteColumn();

    Canvas* m_canvas;
    Panes* m_panes;
    QSplitter* m_across;
    QSplitter* m_down;
};

} // namespace redoweave::ui
