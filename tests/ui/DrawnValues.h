#pragma once

#include "ui/charts/Plot.h"

namespace redoweave::test {

/// The values that a plot is drawing for a line, oldest first.
std::vector<double> drawnValues(const ui::Plot& plot, const QString& name);

double drawnTop(const ui::Plot& plot); ///< The value at the top of its axis.

} // namespace redoweave::test
