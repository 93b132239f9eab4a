#pragma once

#include "ui/canvas/Looks.h"

class QPainter;
class QPainterPath;
class QPolygonF;

/// How the canvas's parts are drawn, each about its own origin.
namespace redoweave::ui {

struct SiteLook;

enum class Emphasis {
    None,
    Selected,
    Welcoming, ///< The wire being drawn may end here.
    Refusing,
};

void paintGrid(QPainter& painter, const QRectF& area);
void paintFrame(QPainter& painter, const QRectF& area, const SiteLook& look);
void paintCard(QPainter& painter, const NodeLook& look, Emphasis emphasis);
void paintWire(QPainter& painter, const QPainterPath& path, const WireLook& look, bool selected);
/// The marks that move along a wire while data flows.
void paintBeads(QPainter& painter, const QPolygonF& centres, const QColor& color);
void paintBadge(QPainter& painter, const WireLook& look, bool selected);

} // namespace redoweave::ui
