#include "ui/canvas/WireDrag.h"

#include "ui/canvas/Geometry.h"
#include "ui/canvas/Scene.h"
#include "ui/document/WireEdits.h"

namespace redoweave::ui {

WireDrag::WireDrag(const Scene& scene, std::string start, bool backwards, QPointF cursor)
    : m_scene(&scene), m_start(std::move(start)), m_backwards(backwards), m_cursor(cursor) {}

std::optional<WireDrag> WireDrag::beginAt(const Scene& scene, QPointF place) {
    const NodeItem* node = scene.nodeAt(place);
    const auto near = [&](QPointF port) { return QLineF(node->pos() + port, place).length() <= geometry::portReach; };
    if (node != nullptr && !node->look().toggle && (near(geometry::outPort) || near(geometry::inPort))) {
        return WireDrag(scene, node->name(), !near(geometry::outPort), place);
    }
    return std::nullopt;
}

void WireDrag::moveTo(QPointF place, const Topology& topology) {
    m_cursor = place;
    NodeItem* over = m_scene->nodeAt(place);
    const std::string name = over != nullptr && over->name() != m_start ? over->name() : std::string();
    if (name == m_over) {
        return;
    }
    end();
    m_over = name;
    m_refusal.clear();
    if (!name.empty()) {
        const WireObstacle obstacle = obstacleToWire(topology, from(), to());
        m_refusal =
            obstacle.forwarders.empty() ? obstacle.why : Text::tr("%1 Let go to see the remedy.").arg(obstacle.why);
        over->setEmphasis(m_refusal.isEmpty() ? Emphasis::CanConnect : Emphasis::CannotConnect);
    }
}

void WireDrag::end() const {
    if (NodeItem* over = m_scene->node(m_over)) {
        over->setEmphasis(Emphasis::None);
    }
}

void WireDrag::paint(QPainter& painter) const {
    const NodeItem* start = m_scene->node(m_start);
    if (start == nullptr) {
        return;
    }
    const NodeItem* over = m_scene->node(m_over);
    const QPointF port = m_backwards ? geometry::inPort : geometry::outPort;
    const QPointF fixed = start->pos() + port;
    const QPointF loose = over != nullptr ? over->pos() - port : m_cursor;
    paintWire(painter, m_backwards ? geometry::wirePath(loose, fixed) : geometry::wirePath(fixed, loose),
              {.color = colors().accent, .state = m_refusal.isEmpty() ? State::Paused : State::Failed}, false);
}

} // namespace redoweave::ui
