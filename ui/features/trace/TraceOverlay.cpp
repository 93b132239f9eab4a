#include "ui/features/trace/TraceOverlay.h"

#include "engine/topology/Groups.h"
#include "ui/canvas/Geometry.h"
#include "ui/canvas/Scene.h"
#include "ui/document/ElementEdits.h"
#include "ui/theme/Icons.h"

#include <QPainter>

#include <algorithm>

namespace redoweave::ui {
namespace {

/// The card, tab or badge that shows an element. Empty where there is none.
QRectF frameOf(const Scene& scene, const std::string& shown) {
    if (const NodeItem* node = scene.node(shown)) {
        return node->frame().translated(node->pos());
    }
    const BadgeItem* badge = scene.badge(shown);
    return badge != nullptr && badge->isVisible() ? geometry::badge.translated(badge->pos()) : QRectF();
}

void paintGlow(QPainter& painter, const Scene& scene, const std::map<std::string, TraceOutcome>& outcomes) {
    QColor glow = colors().accent;
    glow.setAlphaF(0.3F);
    for (const QGraphicsItem* item : scene.items()) {
        const auto* wire = qgraphicsitem_cast<const WireItem*>(item);
        const auto outcome = wire != nullptr && wire->isVisible() ? outcomes.find(wire->name()) : outcomes.end();
        if (outcome == outcomes.end()) {
            continue;
        }
        // The glow skips the badge, and ends there if this wire stopped the change.
        const QRectF badge = frameOf(scene, wire->name());
        constexpr int pieces = 100;
        QPainterPath lit;
        for (int piece = 0, drawn = 0; piece <= pieces; ++piece) {
            const QPointF point = wire->path().pointAtPercent(static_cast<double>(piece) / pieces);
            if (badge.contains(point) && outcome->second != TraceOutcome::Passed) {
                break;
            }
            drawn = badge.contains(point) ? 0 : drawn + 1;
            drawn > 1 ? lit.lineTo(point) : lit.moveTo(point);
        }
        painter.strokePath(lit, QPen(glow, 12, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    }
}

/// Whether a label at `flag` would seem to belong to another card or badge.
bool isCrowded(const Scene& scene, const QRectF& flag) {
    return std::ranges::any_of(scene.items(flag.adjusted(0, 0, 0, 8)), [&](const QGraphicsItem* item) {
        return (item->type() == NodeItem::Type || item->type() == BadgeItem::Type) &&
               item->sceneBoundingRect().top() > flag.top();
    });
}

void paintFlag(QPainter& painter, const Scene& scene, const QRectF& frame, const StatusMark& mark) {
    constexpr double side = 14;
    QFont font = painter.font();
    font.setPixelSize(12);
    font.setBold(true);
    painter.setFont(font);
    QRectF flag(0, 0, QFontMetricsF(font).horizontalAdvance(mark.word) + side + 22, 22);
    flag.moveCenter({frame.center().x(), frame.bottom() + 17});
    if (isCrowded(scene, flag)) {
        flag.moveBottom(frame.top() - 6);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors().*mark.tone);
    painter.drawRoundedRect(flag, 11, 11);
    paintIcon(painter, {flag.left() + 8, flag.center().y() - side / 2, side, side}, mark.icon, colors().card);
    painter.setPen(colors().card);
    painter.drawText(flag.adjusted(side + 12, 0, 0, 0), Qt::AlignVCenter, mark.word);
}

} // namespace

StatusMark markOf(TraceOutcome outcome) {
    const QList<StatusMark> marks{{Text::tr("Passed"), "forward", &Colors::accent},
                                  {Text::tr("Discarded"), "rules", &Colors::warning},
                                  {Text::tr("Waiting"), "waiting", &Colors::warning},
                                  {Text::tr("Applied"), "done", &Colors::good},
                                  {Text::tr("Failed"), "failed", &Colors::error}};
    return marks.value(static_cast<int>(outcome));
}

void paintTrace(QPainter& painter, const Scene& scene, const Topology& topology, const std::vector<TraceStep>& steps) {
    std::map<std::string, TraceOutcome> outcomes;
    const Groups groups = groupsOf(topology);
    for (const TraceStep& step : steps) {
        const std::string element = writtenName(groups, step.element);
        // Where one item shows several steps, a step that stopped the change wins.
        TraceOutcome& outcome = outcomes.try_emplace(selectionNameOf(topology, element), step.outcome).first->second;
        outcome = outcome == TraceOutcome::Passed || outcome == TraceOutcome::Applied ? step.outcome : outcome;
        if (const PropagationSpec* wire = named(topology.propagations, element);
            wire != nullptr && step.outcome == TraceOutcome::Passed) {
            outcomes.try_emplace(wire->to, TraceOutcome::Passed);
        }
    }
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    paintGlow(painter, scene, outcomes);
    for (const auto& [shown, outcome] : outcomes) {
        if (const QRectF frame = frameOf(scene, shown); !frame.isEmpty()) {
            const StatusMark mark = markOf(outcome);
            painter.setPen(QPen(colors().*mark.tone, outcome == TraceOutcome::Passed ? 1.5 : 3));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(frame.adjusted(-3, -3, 3, 3), 12, 12);
            if (outcome != TraceOutcome::Passed) {
                paintFlag(painter, scene, frame, mark);
            }
        }
    }
    painter.restore();
}

} // namespace redoweave::ui
