#include "ui/canvas/Canvas.h"

#include "engine/spi/Backend.h"
#include "engine/topology/file/TopologyFile.h"
#include "ui/canvas/Geometry.h"
#include "ui/canvas/Hint.h"
#include "ui/canvas/Minimap.h"
#include "ui/canvas/Palette.h"
#include "ui/canvas/Scene.h"
#include "ui/canvas/SearchBox.h"
#include "ui/document/Layout.h"
#include "ui/document/MappingEdits.h"
#include "ui/document/Pieces.h"
#include "ui/document/WireEdits.h"
#include "ui/features/trace/TraceOverlay.h"
#include "ui/theme/Dialogs.h"

#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QMimeData>

namespace redoweave::ui {
namespace {

CanvasPoint pointOf(QPointF place) {
    return {place.x(), place.y()};
}

std::vector<std::string> nodesAndWires(const Topology& topology) {
    std::vector<std::string> names;
    for (const NodeSpec& node : topology.nodes) {
        names.push_back(node.name);
        appendAll(names, tabsOf(topology, node.name));
    }
    return concatenated(std::move(names), mapEach(topology.propagations, &PropagationSpec::name));
}

void acceptIfUsable(QDropEvent& event) {
    const QMimeData& content = *event.mimeData();
    // Never a move, or a file manager would delete the file.
    event.setDropAction(Qt::CopyAction);
    event.setAccepted(draggedEntry(content) || draggedTemplate(content) || content.urls().value(0).isLocalFile());
}

} // namespace

Canvas::Canvas(Workspace& workspace)
    : m_workspace(workspace), m_scene(new Scene(workspace, this)), m_hint(new Hint(workspace.document(), this)),
      m_minimap(new Minimap(*this, *m_scene)), m_search(new SearchBox(*m_scene, this)) {
    setScene(m_scene);
    setAccessibleName(tr("Canvas"));
    setDragMode(RubberBandDrag);
    setAcceptDrops(true);
    setMouseTracking(true);
    connect(this, &ZoomView::zoomed, m_scene, &Scene::setZoom);
    connect(this, &ZoomView::zoomed, this, &Canvas::updateOverlays);
    connect(m_scene, &Scene::mirrored, this, &Canvas::updateOverlays);
    connect(m_search, &SearchBox::chosen, this, &Canvas::reveal);
    connect(&workspace, &Workspace::revealWanted, this, &Canvas::reveal);
    connect(&workspace, &Workspace::traced, this, [this](const std::shared_ptr<const TracedChange>& change) {
        m_traced = change;
        // The trace overlay is drawn outside the items' bounds, so moving an item must repaint everything.
        setViewportUpdateMode(change ? FullViewportUpdate : MinimalViewportUpdate);
        viewport()->update();
    });
    connect(&workspace.document(), &Document::replaced, this, &Canvas::mirrorAndFit);
}

void Canvas::add(const PaletteEntry& entry, std::optional<QPointF> place) {
    if (entry.kind >= PaletteKind::Queue) {
        addTab(entry.kind, place);
        return;
    }
    std::string name;
    m_workspace.document().edit(tr("add a node"), [&](Topology& draft) {
        name = addNode(draft, entry, place ? pointOf(geometry::snapped(*place)) : nextPlace(draft));
    });
    m_workspace.document().select({name});
    if (!place) {
        mirrorAndFit();
    }
}

void Canvas::addTab(PaletteKind kind, std::optional<QPointF> place) {
    Document& document = m_workspace.document();
    std::string host = place ? std::string() : document.soleSelection();
    if (const NodeItem* item = place ? m_scene->nodeAt(*place) : nullptr) {
        host = item->name();
    }
    if (nodeOf(document.topology(), host).empty()) {
        m_hint->showRefusal(tr("A queue or a client belongs to a node. Drop it on one, or select one first."));
        return;
    }
    std::string name;
    document.edit(kind == PaletteKind::Queue ? tr("add a queue") : tr("add a client"), [&](Topology& draft) {
        name =
            kind == PaletteKind::Queue ? addQueue(draft, nodeOf(draft, host)) : addClient(draft, queueOf(draft, host));
    });
    document.select({name});
}

void Canvas::wireSelection() {
    m_scene->mirror();
    std::vector<std::string> chain = allWhere(keysOf(m_scene->nodes()), [this](const std::string& name) {
        return m_scene->node(name)->isSelected() && !m_scene->node(name)->look().toggle;
    });
    std::ranges::stable_sort(chain, {}, [this](const std::string& one) { return m_scene->node(one)->x(); });
    if (chain.size() < 2) {
        m_hint->showRefusal(tr("Select two or more nodes to wire them from left to right."));
    } else {
        wire(chain);
    }
}

void Canvas::addTemplate(const Topology& piece, std::optional<QPointF> place) {
    insert(tr("add a template"), piece, place);
    // Select the source, since choosing its file is the user's next step.
    const std::vector<NodeSpec>& nodes = m_workspace.topology().nodes;
    m_workspace.document().select({nodes[nodes.size() - piece.nodes.size()].name});
}

void Canvas::insert(const QString& label, const Topology& piece, std::optional<QPointF> place) {
    const auto anchor = place ? std::optional(pointOf(geometry::snapped(*place))) : std::nullopt;
    Names added;
    m_workspace.document().edit(label, [&](Topology& draft) { added = insertPiece(draft, piece, anchor); });
    m_workspace.document().select(added);
    m_scene->mirror();
    if (!place || !viewport()->rect().contains(mapFromScene(m_scene->itemsBoundingRect()).boundingRect())) {
        fit();
    }
}

void Canvas::copySelection() {
    const Topology piece = pieceOf(m_workspace.topology(), m_workspace.document().selection());
    if (piece == Topology()) {
        m_hint->showRefusal(tr("Select nodes to copy. The wires between them come along."));
    } else {
        QGuiApplication::clipboard()->setText(toQt(formatTopology(piece)));
    }
}

void Canvas::paste() {
    TopologyFile read = parseTopology(QGuiApplication::clipboard()->text().toStdString(), "clipboard");
    read.topology.file.clear();
    if (!read.problems.empty() || read.topology == Topology()) {
        m_hint->showRefusal(tr("The clipboard holds no part of a topology."));
    } else {
        insert(tr("paste"), read.topology);
    }
}

void Canvas::deleteSelection() {
    Document& document = m_workspace.document();
    document.edit(tr("delete"), [&](Topology& draft) { removeElements(draft, document.selection()); });
}

void Canvas::selectAll() {
    const std::vector<std::string> all = nodesAndWires(m_workspace.topology());
    m_workspace.document().select({all.begin(), all.end()});
}

void Canvas::selectNext(int step) {
    std::vector<std::string> order = nodesAndWires(m_workspace.topology());
    if (step < 0) {
        std::ranges::reverse(order);
    }
    const Names& selection = m_workspace.document().selection();
    const auto last =
        std::find_if(order.rbegin(), order.rend(), [&](const std::string& name) { return selection.contains(name); });
    if (!order.empty()) {
        m_workspace.document().select({last == order.rend() || last == order.rbegin() ? order.front() : *last.base()});
    }
}

void Canvas::arrange() {
    const double aspect = static_cast<double>(viewport()->width()) / std::max(viewport()->height() - bottomMargin(), 1);
    m_workspace.document().edit(tr("arrange"), [aspect](Topology& draft) { arrangeNodes(draft, aspect); });
    mirrorAndFit();
}

void Canvas::mirrorAndFit() {
    m_scene->mirror();
    fit();
}

int Canvas::bottomMargin() const {
    return m_hint->isHidden() || m_scene->nodes().empty() ? 0 : m_hint->height();
}

void Canvas::drawForeground(QPainter* painter, const QRectF& area) {
    paintSignposts(*painter, m_signposts, area);
    if (m_traced) {
        paintTrace(*painter, *m_scene, m_workspace.topology(), m_traced->steps);
    }
    if (m_drag) {
        m_drag->paint(*painter);
    }
}

void Canvas::resizeEvent(QResizeEvent* event) {
    ZoomView::resizeEvent(event);
    m_hint->place();
    m_minimap->follow();
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    static const std::map<int, QPointF> arrows{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const auto arrow = arrows.find(event->key());
    if (event->key() == Qt::Key_Escape && m_drag) {
        endDrag();
        m_hint->showRefusal({});
    } else if (event->key() == Qt::Key_Escape) {
        m_workspace.document().select({});
    } else if (arrow != arrows.end() && !m_scene->selectedItems().isEmpty()) {
        for (const auto& [name, item] : m_scene->nodes()) {
            item->setPos(item->pos() +
                         arrow->second * (item->isSelected() && !item->isTab() ? 2 * geometry::gridStep : 0));
        }
        commitPositions();
    } else {
        ZoomView::keyPressEvent(event);
    }
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    const QPointF place = mapToScene(event->pos());
    const std::string flipped = m_scene->switchAt(place);
    if (m_zoomedByClick = event->button() == Qt::LeftButton && zoomInAt(place); m_zoomedByClick) {
        return;
    }
    if (event->button() != Qt::LeftButton) {
        // The context menu that follows acts on the item under the cursor.
        const auto* badge = qgraphicsitem_cast<BadgeItem*>(itemAt(event->pos()));
        const NodeItem* node = m_scene->nodeAt(place);
        if (badge != nullptr || (node != nullptr && !node->isSelected())) {
            m_workspace.document().select({badge != nullptr ? badge->name() : node->name()});
        }
    } else if (named(m_workspace.topology().clients, flipped) != nullptr && !m_workspace.hasState(flipped)) {
        m_hint->showRefusal(tr("A client's switch works once the client has been started."));
    } else if (!flipped.empty()) {
        m_workspace.flipSwitch(flipped);
    } else if (m_drag = WireDrag::beginAt(*m_scene, place); !m_drag) {
        ZoomView::mousePressEvent(event);
    }
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (m_zoomedByClick) { // Anything, even a switch, may have come under the pointer.
        return;
    }
    const QPointF place = mapToScene(event->pos());
    const NodeItem* node = m_scene->nodeAt(place);
    const bool onControl = WireDrag::beginAt(*m_scene, place) || !m_scene->switchAt(place).empty();
    // The first click has selected a wire that is here.
    const std::string element = node != nullptr ? node->name() : m_workspace.document().soleSelection();
    const NodeSpec* spec = named(m_workspace.topology().nodes, element);
    if (!onControl && (spec == nullptr || !spec->address.text.empty()) &&
        mappedRouteOf(m_workspace.topology(), element)) {
        emit m_workspace.fieldWanted(element, "mapping");
    } else if (!onControl && node != nullptr) {
        const Address address = spec != nullptr ? spec->address : Address();
        const BackendForm& form = backendOf(address).form;
        emit m_workspace.fieldWanted(node->name(),
                                     form.fields.empty() ? "name" : form.fields.front().keyIn(address.kind));
    } else {
        mousePressEvent(event);
    }
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF place = mapToScene(event->pos());
    if (m_drag) {
        m_drag->moveTo(place, m_workspace.topology());
        m_hint->showRefusal(m_drag->refusal());
        viewport()->update();
        return;
    }
    if (event->buttons() == Qt::NoButton) {
        const Qt::CursorShape elsewhere = WireDrag::beginAt(*m_scene, place) ? Qt::CrossCursor : Qt::ArrowCursor;
        viewport()->setCursor(m_scene->switchAt(place).empty() ? elsewhere : Qt::PointingHandCursor);
    }
    ZoomView::mouseMoveEvent(event);
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (!m_drag) {
        ZoomView::mouseReleaseEvent(event);
        commitPositions();
        return;
    }
    m_drag->moveTo(mapToScene(event->pos()), m_workspace.topology());
    const std::vector<std::string> ends{m_drag->from(), m_drag->to()};
    endDrag();
    if (!ends.front().empty() && !ends.back().empty()) {
        wire(ends);
    }
}

void Canvas::dragEnterEvent(QDragEnterEvent* event) {
    acceptIfUsable(*event);
}

void Canvas::dragMoveEvent(QDragMoveEvent* event) {
    acceptIfUsable(*event);
}

void Canvas::dragLeaveEvent(QDragLeaveEvent* event) {
    event->accept();
}

void Canvas::dropEvent(QDropEvent* event) {
    acceptIfUsable(*event);
    const QPointF place = mapToScene(event->position().toPoint());
    if (const auto entry = draggedEntry(*event->mimeData())) {
        add(*entry, place);
    } else if (const auto piece = draggedTemplate(*event->mimeData())) {
        addTemplate(*piece, place);
    } else if (event->isAccepted()) {
        dropFiles(event->mimeData()->urls(), place);
    }
    setFocus();
}

void Canvas::endDrag() {
    m_drag->end();
    m_drag.reset();
    viewport()->update();
}

void Canvas::wire(const std::vector<std::string>& chain) {
    QString why;
    Topology wired = m_workspace.topology();
    for (std::size_t i = 1; i < chain.size(); ++i) {
        const WireObstacle obstacle = obstacleToWire(wired, chain[i - 1], chain[i]);
        const bool remedied =
            !obstacle.forwarders.empty() &&
            ask(window(), obstacle.why,
                tr("The wire will do if %1 stops forwarding: what arrives there is then applied, and goes no further. "
                   "Each database needs a wire of its own from every source that it is to follow.")
                    .arg(listText(toQtList(obstacle.forwarders))),
                {tr("Wire and stop forwarding")});
        if (obstacle.why.isEmpty() || remedied) {
            addWire(wired, chain[i - 1], chain[i]);
            stopForwarding(wired, obstacle.forwarders);
        } else {
            why = obstacle.why;
        }
    }
    m_workspace.document().edit(tr("wire"), [&](Topology& draft) { draft = wired; });
    m_hint->showRefusal(why);
}

void Canvas::commitPositions() {
    m_workspace.document().edit(tr("move"), [this](Topology& draft) {
        for (NodeSpec& node : draft.nodes) {
            if (const NodeItem* item = m_scene->node(node.name)) {
                node.position = pointOf(item->pos());
            }
        }
    });
}

void Canvas::dropFiles(const QList<QUrl>& urls, QPointF place) {
    // Only the names are looked at: opening a database here would drop the engine's locks on it.
    if (const QString first = urls.constFirst().toLocalFile(); first.endsWith(".toml")) {
        emit topologyDropped(first);
        return;
    }
    const NodeItem* onto = urls.size() == 1 ? m_scene->nodeAt(place) : nullptr;
    Names added;
    m_workspace.document().edit(tr("add a database"), [&](Topology& draft) {
        for (const QUrl& url : urls) {
            const std::filesystem::path file = url.toLocalFile().toStdString();
            if (onto != nullptr && named(draft.nodes, onto->name())->address.isFile()) {
                added.insert(setDatabase(draft, onto->name(), file, !m_workspace.hasState(onto->name())));
            } else if (url.isLocalFile()) {
                added.insert(addDatabase(draft, file, freePlace(draft, pointOf(geometry::snapped(place)))));
            }
        }
    });
    m_workspace.document().select(added);
}

} // namespace redoweave::ui
