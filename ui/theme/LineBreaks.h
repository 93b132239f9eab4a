#pragma once

#include <QString>

namespace redoweave::ui {

/// Returns `text` with zero-width spaces inside long words, such as names and paths, so that a label can wrap them.
QString breakable(const QString& text);

} // namespace redoweave::ui
