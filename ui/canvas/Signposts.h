#pragma once

#include "ui/theme/Wording.h"

#include <QRectF>

class QPainter;

/// The labels that keep their size on the screen while the canvas is zoomed far out.
namespace redoweave::ui {

class Scene;

struct Signpost {
    std::string element;
    QRectF area;  ///< In the scene.
    QString text; ///< Empty where only the icon has room.
    std::optional<StatusMark> trouble;

    bool operator==(const Signpost&) const = default;
};

/// One for each card and wire in trouble that no fan's card names, and one for each other card whose name has room.
std::vector<Signpost> signpostsOf(const Scene& scene, double zoom);
void paintSignposts(QPainter& painter, const std::vector<Signpost>& signposts, const QRectF& exposed);

} // namespace redoweave::ui
