#pragma once

#include "ui/theme/Theme.h"

#include <QIcon>

namespace redoweave::ui {

/// One of resources/icons/, sharp at any scale and in the colours of the scheme in use.
QIcon themedIcon(const QString& name, Tone tone = &Colors::muted);

void paintIcon(QPainter& painter, const QRectF& area, const QString& name, const QColor& color);

} // namespace redoweave::ui
