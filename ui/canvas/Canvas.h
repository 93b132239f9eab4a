#pragma once

#include "ui/canvas/Signposts.h"
#include "ui/canvas/WireDrag.h"
#include "ui/canvas/ZoomView.h"
#include "ui/document/ElementEdits.h"

namespace redoweave {
struct TracedChange;
} // namespace redoweave

namespace redoweave::ui {

class Hint;
class Minimap;
class SearchBox;
class Scene;
class Workspace;

/// The topology editor's view. It turns mouse, key and drop gestures on the Scene into edits of the Document, one undo
/// step each. The Workspace must outlive it.
class Canvas final : public ZoomView {
    Q_OBJECT

public:
    explicit Canvas(Workspace& workspace);

    [[nodiscard]] Scene& mirror() const { return *m_scene; }

    /// Without `place`, a node goes after the last node, and a queue or client on the selected element.
    void add(const PaletteEntry& entry, std::optional<QPointF> place = {});
    /// Wires the selected nodes in a chain, from left to right.
    void wireSelection();
    /// Puts the template's first node at `place`, or else the whole template below the other nodes.
    void addTemplate(const Topology& piece, std::optional<QPointF> place = {});
    void copySelection(); ///< Puts the selection on the clipboard as TOML.
    void paste();
    void deleteSelection();
    void selectAll();
    /// Selects the next or previous node, tab or wire.
    void selectNext(int step);
    void arrange();
    void search();
    void reveal(const std::string& element); ///< Selects it, and zooms to it unless it can be read where it is.
    [[nodiscard]] const std::vector<Signpost>& signposts() const { return m_signposts; }
    void mirrorAndFit(); ///< Like fit(), but includes the edits since the last refresh.

signals:
    void topologyDropped(const QString& file);

protected:
    [[nodiscard]] int bottomMargin() const override;
    void drawForeground(QPainter* painter, const QRectF& area) override;
    void scrollContentsBy(int dx, int dy) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// Inserts a template or pasted piece, and selects it.
    void insert(const QString& label, const Topology& piece, std::optional<QPointF> place = {});
    void addTab(PaletteKind kind, std::optional<QPointF> place);
    void wire(const std::vector<std::string>& chain);
    void updateOverlays();
    /// Zooms to the signpost or the folded fan at `place`. Returns whether there is one.
    bool zoomInAt(QPointF place);
    void endDrag();
    void commitPositions();
    void dropFiles(const QList<QUrl>& urls, QPointF place);

    Workspace& m_workspace;
    Scene* m_scene;
    Hint* m_hint;
    Minimap* m_minimap;
    SearchBox* m_search;
    std::vector<Signpost> m_signposts;
    bool m_zoomedByClick = false;
    std::optional<WireDrag> m_drag;
    std::shared_ptr<const TracedChange> m_traced;
};

} // namespace redoweave::ui
