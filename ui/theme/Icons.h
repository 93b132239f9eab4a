#pragma once

#include "ui/theme/Theme.h"

#include <QIcon>

namespace redoweave::ui {

/// Returns the named SVG icon from the resources, scalable and tinted in the current colour scheme.
QIcon themedIcon(const QString& name, Tone tone = &Colors::muted);

void paintIcon(QPainter& painter, const QRectF& area, const QString& name, const QColor& color);

} // namespace redoweave::ui
