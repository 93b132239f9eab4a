#pragma once

#include <QString>

namespace redoweave::ui {

/// The text with places to break in its long words, such as names and paths, which a label would otherwise cut off.
QString breakable(const QString& text);

} // namespace redoweave::ui
