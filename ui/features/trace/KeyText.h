#pragma once

#include "engine/features/trace/TraceCommands.h"

#include <QString>

namespace redoweave::ui {

/// Parses a row's key as typed in the Trace pane, such as `7`, `Ann, 2` or `name = 'Smith, J.', n = 2`. Nullopt if it
/// is empty, a quote is left open, or only some values name a column.
std::optional<RowQuery> parseKey(const QString& table, const QString& key);

/// The inverse of parseKey().
QString keyText(const RowQuery& row);

} // namespace redoweave::ui
