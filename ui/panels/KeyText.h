#pragma once

#include "engine/model/Whereabouts.h"

#include <QString>

namespace redoweave::ui {

/// Reads a key such as `7`, `Ann, 2` or `name = 'Smith, J.', n = 2`. Nothing where it is empty, a quote is left open,
/// or only some values have a column.
std::optional<RowQuery> parseKey(const QString& table, const QString& key);

/// What parseKey() reads back.
QString keyText(const RowQuery& row);

} // namespace redoweave::ui
