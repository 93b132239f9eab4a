#include "ui/canvas/Scene.h"

#include "ui/canvas/Geometry.h"
#include "ui/document/Layout.h"

#include <QPainter>
#include <QScopedValueRollback>

#include <numeric>

namespace redoweave::ui {

namespace {

/// Returns `item`. If it is null, it is first made from `arguments` and added to the scene.
template <typename Item, typename... Arguments>
Item& ensured(QGraphicsScene& scene, std::unique_ptr<Item>& item, const Arguments&... arguments) {
    if (!item) {
        item = std::make_unique<Item>(arguments...);
        scene.addItem(item.get());
    }
    return *item;
}

} // namespace

Scene::Scene(Workspace& workspace, QObject* parent) : QGraphicsScene(parent), m_workspace(workspace) {
    setSceneRect(-canvasReach, -canvasReach, 2 * canvasReach, 2 * canvasReach);
    setItemIndexMethod(NoIndex);
    connect(&workspace, &Workspace::refreshed, this, &Scene::mirror);
    connect(this, &QGraphicsScene::selectionChanged, this, &Scene::publishSelection);
    m_routing.setSingleShot(true);
    connect(&m_routing, &QTimer::timeout, this, &Scene::route);
    m_motion.setInterval(60);
    connect(&m_motion, &QTimer::timeout, this, [this] {
        for (const auto& [name, wire] : m_wires) {
            if (wire.line->showsFlow()) {
                wire.line->advanceBeads();
            }
        }
    });
}

Scene::~Scene() {
    // Destroying an item deselects it, which must not change the document's selection.
    disconnect(this, &QGraphicsScene::selectionChanged, this, nullptr);
}

NodeItem* Scene::node(const std::string& name) const {
    const auto found = m_nodes.find(name);
    return found != m_nodes.end() ? found->second.get() : nullptr;
}

const BadgeItem* Scene::badge(const std::string& propagation) const {
    const auto found = m_wires.find(propagation);
    return found != m_wires.end() ? found->second.badge.get() : nullptr;
}

std::vector<const BadgeItem*> Scene::badges() const {
    std::vector<const BadgeItem*> found;
    for (const auto& [name, wire] : m_wires) {
        if (wire.joined) {
            found.push_back(wire.badge.get());
        }
    }
    return found;
}

const FrameItem* Scene::frame(const std::string& site) const {
    const auto found = m_frames.find(site);
    return found != m_frames.end() ? found->second.get() : nullptr;
}

NodeItem* Scene::nodeAt(QPointF place) const {
    for (const auto& [name, item] : m_nodes) {
        if (item->isVisible() &&
            item->frame().adjusted(-geometry::portReach, 0, geometry::portReach, 0).contains(place - item->pos())) {
            return item.get();
        }
    }
    return nullptr;
}

std::string Scene::switchAt(QPointF place) const {
    for (const auto& [name, wire] : m_wires) {
        if (wire.badge->isVisible() &&
            geometry::badgeSwitch.adjusted(-6, -8, 4, 8).contains(place - wire.badge->pos())) {
            return name;
        }
    }
    const NodeItem* item = nodeAt(place);
    return item != nullptr && item->look().toggle &&
                   geometry::tabSwitch.adjusted(-4, -8, 6, 8).contains(place - item->pos())
               ? item->name()
               : std::string();
}

void Scene::mirror() {
    const QScopedValueRollback mirroring(m_mirroring, true);
    if (m_workspace.topology() != m_mirrored) {
        m_mirrored = m_workspace.topology();
        mirrorStructure();
        route();
    }
    fold();
    const Names& selection = m_workspace.document().selection();
    for (const auto& [name, item] : m_nodes) {
        NodeLook look =
            item->isTab() ? lookOfTab(m_workspace, name) : lookOf(m_workspace, *named(m_mirrored.nodes, name));
        look.shortName = entryOrDefault(m_shortNames, name);
        item->setLook(look, m_zoomedOut);
        item->setSelected(selection.contains(name));
    }
    for (const auto& [site, item] : m_frames) {
        item->setLook(lookOfSite(m_workspace, site));
    }
    for (const auto& item : m_fans) {
        item->setLook(lookOfFan(item->fan(), mapEach(item->fan().members,
                                                     [this](const std::string& name) { return &node(name)->look(); })));
    }
    bool flowing = false;
    for (const PropagationSpec& spec : m_mirrored.propagations) {
        const Wire& wire = m_wires.at(spec.name);
        const WireLook look = lookOf(m_workspace, spec);
        wire.line->setLook(look, m_zoomedOut);
        wire.line->setSelected(selection.contains(spec.name));
        wire.badge->setLook(look, wire.line->isSelected(), m_zoomedOut);
        flowing = flowing || wire.line->showsFlow();
    }
    if (!flowing) {
        m_motion.stop();
    } else if (!m_motion.isActive()) {
        m_motion.start();
    }
    emit mirrored();
}

void Scene::setZoom(double zoom) {
    if (std::exchange(m_zoomedOut, zoom < readable) != (zoom < readable)) {
        m_workspace.refreshSoon();
    }
}

void Scene::paintPicture(QPainter& painter) const {
    const auto paintAt = [&](const QGraphicsItem& item, const auto& paint) {
        painter.save();
        painter.translate(item.pos());
        paint();
        painter.restore();
    };
    for (const auto& entry : m_frames) {
        paintAt(*entry.second, [&] { entry.second->paint(&painter, nullptr, nullptr); });
    }
    for (const BadgeItem* badge : badges()) {
        m_wires.at(badge->name()).line->paintLine(painter, false);
    }
    for (const BadgeItem* badge : badges()) {
        paintAt(*badge, [&] { paintBadge(painter, badge->look(), false); });
    }
    for (const auto& entry : m_nodes) {
        paintAt(*entry.second, [&] { paintCard(painter, entry.second->look(), Emphasis::None); });
    }
}

void Scene::mirrorStructure() {
    std::erase_if(m_nodes, [this](const auto& entry) {
        const bool isNode = named(m_mirrored.nodes, entry.first) != nullptr;
        const bool isTab = !isNode && (named(m_mirrored.queues, entry.first) != nullptr ||
                                       named(m_mirrored.clients, entry.first) != nullptr);
        return entry.second->isTab() ? !isTab || nodeOf(m_mirrored, entry.first).empty() : !isNode;
    });
    std::erase_if(m_wires,
                  [this](const auto& entry) { return named(m_mirrored.propagations, entry.first) == nullptr; });
    m_shortNames.clear();
    const QStringList shortNames = namesForCards(nameList(m_mirrored.nodes));
    for (qsizetype index = 0; const NodeSpec& spec : m_mirrored.nodes) {
        m_shortNames[spec.name] = shortNames[index++];
    }
    const auto moved = [this] {
        if (!m_mirroring) {
            m_routing.start(0); // Once for all the nodes that move together.
        }
    };
    for (const NodeSpec& spec : m_mirrored.nodes) {
        const CanvasPoint position = spec.position.value_or(CanvasPoint());
        ensured(*this, m_nodes[spec.name], spec.name, moved).setPos(position.x, position.y);
    }
    for (const PropagationSpec& spec : m_mirrored.propagations) {
        ensured(*this, m_wires[spec.name].line, spec.name);
        ensured(*this, m_wires[spec.name].badge, spec.name);
    }
}

void Scene::hangTabs() {
    for (const NodeSpec& spec : m_mirrored.nodes) {
        QPointF place = node(spec.name)->pos() + QPointF(0, geometry::card.bottom() - geometry::tab.bottom());
        for (const std::string& name : tabsOf(m_mirrored, spec.name)) {
            place.ry() += tabPitch;
            if (NodeItem& item = ensured(*this, m_nodes[name], name, nullptr); item.isTab()) {
                item.setPos(place);
            }
        }
    }
}

void Scene::frameSites() {
    std::map<std::string, QRectF> areas;
    for (const NodeSpec& spec : m_mirrored.nodes) {
        if (!spec.site.empty()) {
            const double above = spec.members.empty() ? 0 : geometry::stackHeight;
            const double below = tabPitch * static_cast<double>(tabsOf(m_mirrored, spec.name).size());
            areas[spec.site] |=
                geometry::card.translated(node(spec.name)->pos()).adjusted(-4, -4 - above, 4, 6 + below);
        }
    }
    std::erase_if(m_frames, [&](const auto& entry) { return !areas.contains(entry.first); });
    for (const auto& [site, area] : areas) {
        ensured(*this, m_frames[site]).enclose(area);
    }
}

void Scene::route() {
    hangTabs();
    frameSites();
    const std::vector<QRectF> cards = mapEach(m_nodes, [](const auto& node) {
        return node.second->frame().translated(node.second->pos()).adjusted(-8, -4, 8, 6);
    });
    m_cardsArea = std::accumulate(cards.begin(), cards.end(), QRectF(), std::bit_or());
    std::vector<QRectF> others = mapEach(m_frames, [](const auto& frame) { return frame.second->heading(); });
    const Groups groups = groupsOf(m_mirrored);
    std::set<std::pair<std::string_view, std::string_view>> pairs;
    std::map<std::string_view, int> leaving;
    std::map<std::string_view, int> entering;
    for (const PropagationSpec& spec : m_mirrored.propagations) {
        pairs.emplace(spec.from, spec.to);
        ++leaving[spec.from];
        ++entering[spec.to];
    }
    std::map<std::pair<const NodeItem*, const NodeItem*>, int> lanes;
    for (const PropagationSpec& spec : m_mirrored.propagations) {
        Wire& wire = m_wires.at(spec.name);
        const NodeItem* from = node(writtenName(groups, spec.from));
        const NodeItem* to = node(writtenName(groups, spec.to));
        wire.joined = from != nullptr && to != nullptr;
        if (!wire.joined) {
            continue;
        }
        const QPointF start = from->pos() + geometry::outPort;
        const QPointF end = to->pos() + geometry::inPort;
        const int lane = lanes[{from, to}]++;
        const std::optional<QPainterPath> around = lane == 0 ? geometry::pathAround(start, end, cards) : std::nullopt;
        const QPainterPath path =
            around ? *around : geometry::wirePath(start, end, lane, pairs.contains({spec.to, spec.from}));
        using geometry::OwnEnd;
        const OwnEnd own = end.x() < start.x()                                ? OwnEnd::Neither
                           : leaving[spec.from] > 2 && entering[spec.to] == 1 ? OwnEnd::End
                           : entering[spec.to] > 2 && leaving[spec.from] == 1 ? OwnEnd::Start
                                                                              : OwnEnd::Neither;
        const QPointF place = geometry::badgePlace(path, own, cards, others);
        wire.line->setRoute(path, place);
        wire.badge->setPos(place);
        others.push_back(geometry::badge.translated(place));
    }
    findFans();
}

void Scene::findFans() {
    constexpr std::size_t fewestFolded = 6;
    m_fans.clear();
    for (Fan& fan : fansOf(m_mirrored)) {
        QRectF area;
        for (const std::string& name : fan.members) {
            area |= geometry::card.translated(node(name)->pos()).adjusted(-20, -20, 20, 20);
        }
        const auto isCovered = [&](const auto& entry) {
            return area.intersects(entry.second->frame().translated(entry.second->pos()));
        };
        if (fan.members.size() >= fewestFolded &&
            std::cmp_equal(std::ranges::count_if(m_nodes, isCovered), fan.members.size())) {
            const QPointF hub = node(fan.hub)->pos();
            addItem(m_fans.emplace_back(std::make_unique<FanItem>(std::move(fan), area, hub)).get());
            m_fans.back()->setVisible(m_zoomedOut);
        }
    }
    if (!m_mirroring && !m_fans.empty()) {
        m_workspace.refreshSoon();
    }
}

void Scene::fold() {
    Names folded;
    for (const auto& item : m_fans) {
        item->setVisible(m_zoomedOut);
        for (const std::string& name :
             m_zoomedOut ? concatenated(item->fan().members, item->fan().wires) : std::vector<std::string>()) {
            folded.insert(name);
        }
    }
    for (const auto& [name, item] : m_nodes) {
        item->setVisible(!folded.contains(name));
    }
    for (const auto& [name, wire] : m_wires) {
        wire.line->setVisible(wire.joined && !folded.contains(name));
        wire.badge->setVisible(wire.line->isVisible());
    }
    for (const auto& frame : m_frames) {
        frame.second->setVisible(std::ranges::any_of(m_mirrored.nodes, [&](const NodeSpec& spec) {
            return spec.site == frame.first && !folded.contains(spec.name);
        }));
    }
}

void Scene::publishSelection() {
    if (m_mirroring) {
        return;
    }
    Names names;
    for (QGraphicsItem* item : selectedItems()) {
        if (const auto* card = qgraphicsitem_cast<NodeItem*>(item)) {
            names.insert(card->name());
        } else if (const auto* line = qgraphicsitem_cast<WireItem*>(item)) {
            names.insert(line->name());
        }
    }
    m_workspace.document().select(names);
}

} // namespace redoweave::ui
