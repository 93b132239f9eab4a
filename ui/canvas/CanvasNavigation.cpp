// The part of Canvas by which a user finds their way in a large topology.
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Geometry.h"
#include "ui/canvas/Minimap.h"
#include "ui/canvas/Scene.h"
#include "ui/canvas/SearchBox.h"

namespace redoweave::ui {
namespace {

constexpr double comfortableZoom = 0.8;

} // namespace

void Canvas::search() {
    m_search->open();
}

void Canvas::reveal(const std::string& element) {
    m_workspace.document().select({element});
    const std::string shown = m_workspace.document().soleSelection();
    const NodeItem* node = m_scene->node(shown);
    const QGraphicsItem* item = node != nullptr ? static_cast<const QGraphicsItem*>(node) : m_scene->badge(shown);
    if (item != nullptr && (m_scene->isZoomedOut() ||
                            !viewport()->rect().contains(mapFromScene(item->sceneBoundingRect()).boundingRect()))) {
        zoomTo(item->pos(), comfortableZoom);
    }
    m_scene->mirror();
}

bool Canvas::zoomInAt(QPointF place) {
    if (const Signpost* signpost =
            firstWhere(m_signposts, [&](const Signpost& each) { return each.trouble && each.area.contains(place); })) {
        reveal(std::string(signpost->element));
        return true;
    }
    const auto* fan = firstWhere(m_scene->fans(),
                                 [&](const auto& each) { return each->isVisible() && each->area().contains(place); });
    if (fan != nullptr && !(*fan)->look().troubled.isEmpty()) {
        reveal((*fan)->look().troubled.front().toStdString());
    } else if (fan != nullptr) {
        zoomTo(place, 1.25 * Scene::readable);
    }
    return fan != nullptr;
}

void Canvas::updateOverlays() {
    std::vector<Signpost> signposts =
        m_scene->isZoomedOut() ? signpostsOf(*m_scene, transform().m11()) : std::vector<Signpost>();
    if (signposts != m_signposts) {
        m_signposts = std::move(signposts);
        viewport()->update();
    }
    m_minimap->follow();
}

void Canvas::scrollContentsBy(int dx, int dy) {
    ZoomView::scrollContentsBy(dx, dy);
    m_minimap->follow();
}

} // namespace redoweave::ui
