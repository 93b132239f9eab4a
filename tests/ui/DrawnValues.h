#pragma once

#include "ui/charts/Plot.h"

namespace redoweave::test {

/// The values that a plot is drawing for a line, oldest first.
std::vector<double> drawnValues(const ui::Plot& plot, const QString& name);

} // namespace redoweave::test
