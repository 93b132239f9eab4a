#pragma once

#include <QString>

namespace redoweave::ui {

/// An engine's notice speaks of the topology file. This gives its pattern, before any user's text is put in, with the
/// window's word for a propagation, and the label of a control for each key that has one. A pattern that shows a piece
/// of the file stays as it is.
QString inWindowsWords(QString pattern);

} // namespace redoweave::ui
