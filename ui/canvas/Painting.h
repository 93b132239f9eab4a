#pragma once

#include "ui/canvas/Looks.h"

class QPainter;
class QPainterPath;
class QPolygonF;

/// Paints the canvas's items from their looks, for the screen and for export. Cards and badges are centred on (0, 0).
namespace redoweave::ui {

struct SiteLook;

enum class Emphasis {
    None,
    Selected,
    CanConnect, ///< The wire being drawn may end here.
    CannotConnect,
};

/// The names as they fit their cards, no two alike.
QStringList namesForCards(const QStringList& names);

void paintGrid(QPainter& painter, const QRectF& area);
void paintFrame(QPainter& painter, const QRectF& area, const SiteLook& look);
void paintCard(QPainter& painter, const NodeLook& look, Emphasis emphasis);
void paintWire(QPainter& painter, const QPainterPath& path, const WireLook& look, bool selected);
/// The marks that move along a wire while data flows.
void paintBeads(QPainter& painter, const QPolygonF& centres, const QColor& color);
void paintBadge(QPainter& painter, const WireLook& look, bool selected);

} // namespace redoweave::ui
