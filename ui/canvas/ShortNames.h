#pragma once

#include <QFontMetricsF>
#include <QStringList>

namespace redoweave::ui {

/// Shortens each name to `width`. Names that would come out alike keep the part in which they differ.
QStringList shortenedApart(const QStringList& names, const QFontMetricsF& metrics, double width);

} // namespace redoweave::ui
